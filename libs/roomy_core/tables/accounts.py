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
    optional("expires_at", Timestamp),
    stamp(),
)

callers = crossing(
    "callers",
    sa.select(
        credentials.c.secret_hash,
        credentials.c.id.label("credential_id"),
        credentials.c.kind,
        credentials.c.active_novel_id,
        credentials.c.expires_at,
        credentials.c.workspace_id,
        credentials.c.member_id,
        members.c.user_id,
        members.c.role,
        users.c.operator,
    ).select_from(credentials.join(members).join(users)),
)
