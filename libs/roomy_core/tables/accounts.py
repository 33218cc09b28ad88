import sqlalchemy as sa

from roomy_core.tables.schema import (
    Id,
    Json,
    Timestamp,
    column,
    crossing,
    installation_table,
    optional,
    parent,
    scoped_table,
    stamp,
)

users = installation_table(
    "users",
    "user",
    column("subject", unique=True),
    column("name", default=""),
    optional("email"),
    column("operator", sa.Boolean, False),
    optional("last_workspace_id", Id),
    stamp(),
)

workspaces = installation_table(
    "workspaces",
    "workspace",
    column("name"),
    # Names of the providers that may see this workspace's text; null allows all.
    optional("allowed_providers", Json),
    # The rate limiter's state. Updating it is also the lock under which a run is accepted.
    column("rate_clock", sa.Double, 0),
    stamp(),
)

members = scoped_table(
    "members",
    "member",
    sa.Column("user_id", Id, sa.ForeignKey(users.c.id, ondelete="CASCADE"), nullable=False, index=True),
    column("role"),  # owner or member
    optional("last_novel_id", Id),
    stamp(),
    sa.UniqueConstraint("workspace_id", "user_id"),
    root=True,
)

credentials = scoped_table(
    "credentials",
    "token",
    parent("member_id", members),
    column("kind"),  # token or session
    column("secret_hash", Id, unique=True),
    column("name", default=""),
    optional("active_novel_id", Id),
    # Good for this workspace alone: it cannot reach the user's other workspaces, or make more tokens.
    column("confined", sa.Boolean, False),
    # For a session that was opened with a token. Revoking the token ends the session.
    sa.Column("token_hash", Id, sa.ForeignKey("credentials.secret_hash", ondelete="CASCADE"), index=True),
    optional("expires_at", Timestamp),
    stamp(),
)

invitations = scoped_table(
    "invitations",
    "invitation",
    # An invitation leaves with the owner who made it.
    parent("member_id", members),
    column("secret_hash", Id, unique=True),
    column("role"),
    column("note", default=""),
    column("expires_at", Timestamp),
    stamp(),
)

callers = crossing(
    "callers",
    sa.select(
        credentials.c.secret_hash,
        credentials.c.id.label("credential_id"),
        credentials.c.kind,
        credentials.c.token_hash,
        credentials.c.confined,
        credentials.c.active_novel_id,
        credentials.c.expires_at,
        credentials.c.workspace_id,
        credentials.c.member_id,
        members.c.user_id,
        members.c.role,
        users.c.operator,
    ).select_from(credentials.join(members).join(users)),
)

memberships = crossing(
    "memberships",
    sa.select(
        members.c.user_id, members.c.id.label("member_id"), members.c.workspace_id, members.c.role, workspaces.c.name
    ).select_from(members.join(workspaces)),
)

invitation_links = crossing(
    "invitation_links",
    sa.select(
        invitations.c.secret_hash,
        invitations.c.id,
        invitations.c.workspace_id,
        invitations.c.role,
        invitations.c.expires_at,
        workspaces.c.name,
    ).select_from(invitations.join(workspaces, workspaces.c.id == invitations.c.workspace_id)),
)
