"""The first schema."""

import sqlalchemy as sa
from alembic import op

from roomy_core.migrations import security

revision = "0001"
down_revision = None

ID = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
TIME = sa.DateTime(timezone=True)

OF_THE_INSTALLATION = ("call_tallies", "route_changes", "route_overrides", "users", "workspaces")
OF_A_WORKSPACE = (
    "credit_lots",
    "llm_calls",
    "members",
    "novels",
    "specialists",
    "chapters",
    "conversations",
    "credentials",
    "credit_entries",
    "cuts",
    "editorial_results",
    "entities",
    "invitations",
    "review_dismissals",
    "reviews",
    "conversation_readings",
    "editorial_parts",
    "facts",
    "messages",
    "review_findings",
    "review_readings",
    "review_scenes",
    "runs",
    "scenes",
    "summary_sources",
    "checkpoints",
    "contributions",
    "jobs",
    "scene_readings",
    "scene_versions",
)
PRIVILEGES = {"route_changes": "SELECT, INSERT", "credit_entries": "SELECT, INSERT"}
VIEWS = {
    "callers": """
        SELECT credentials.secret_hash, credentials.id AS credential_id, credentials.kind,
        credentials.token_hash, credentials.confined, credentials.active_novel_id, credentials.expires_at,
        credentials.workspace_id, credentials.member_id, members.user_id, members.role, users.operator FROM
        credentials JOIN members ON members.id = credentials.member_id AND members.workspace_id =
        credentials.workspace_id JOIN users ON users.id = members.user_id
    """,
    "memberships": """
        SELECT members.user_id, members.id AS member_id, members.workspace_id, members.role, workspaces.name
        FROM members JOIN workspaces ON workspaces.id = members.workspace_id
    """,
    "invitation_links": """
        SELECT invitations.secret_hash, invitations.id, invitations.workspace_id, invitations.role,
        invitations.expires_at, workspaces.name FROM invitations JOIN workspaces ON workspaces.id =
        invitations.workspace_id
    """,
    "all_llm_calls": """
        SELECT llm_calls.workspace_id, llm_calls.id, llm_calls.call_id, llm_calls.run_id, llm_calls.scope,
        llm_calls.name, llm_calls.role, llm_calls.provider, llm_calls.model, llm_calls.status,
        llm_calls.fallback, llm_calls.error_code, llm_calls.input_tokens, llm_calls.output_tokens,
        llm_calls.cached_tokens, llm_calls.estimated, llm_calls.cost_usd, llm_calls.first_text_ms,
        llm_calls.latency_ms, llm_calls.started_at FROM llm_calls
    """,
    "all_credit_lots": """
        SELECT credit_lots.workspace_id, credit_lots.remaining, credit_lots.usable_until FROM credit_lots
    """,
    "open_runs": """
        SELECT runs.workspace_id, runs.id, runs.kind, runs.status, runs.attempt, runs.lease_until FROM runs
        WHERE status IN ('queued', 'running')
    """,
}


def upgrade() -> None:
    security.create_role()
    _create_tables()
    for table in (*OF_THE_INSTALLATION, *OF_A_WORKSPACE):
        security.grant(table, PRIVILEGES.get(table, security.EVERYTHING))
    for table in OF_A_WORKSPACE:
        security.isolate(table)
    security.protect_workspaces()
    for name, query in VIEWS.items():
        security.create_view(name, query)


def _create_tables() -> None:
    op.create_table(
        "call_tallies",
        sa.Column("id", ID, nullable=False),
        sa.Column("start", TIME, nullable=False),
        sa.Column("end", TIME, nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("sums", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_call_tallies"),
        info={"noun": "tally"},
    )
    op.create_table(
        "route_changes",
        sa.Column("id", ID, nullable=False),
        sa.Column("changed_at", TIME, nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("old_primary", sa.Text(), nullable=False),
        sa.Column("old_fallback", sa.Text(), nullable=False),
        sa.Column("new_primary", sa.Text(), nullable=False),
        sa.Column("new_fallback", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_route_changes"),
        info={"noun": "change", "privileges": "SELECT, INSERT"},
    )
    op.create_table(
        "route_overrides",
        sa.Column("id", ID, nullable=False),
        sa.Column("primary_target", sa.Text(), nullable=False),
        sa.Column("fallback_target", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_route_overrides"),
        info={"noun": "route"},
    )
    op.create_table(
        "users",
        sa.Column("id", ID, nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=True),
        sa.Column("operator", sa.Boolean(), nullable=False),
        sa.Column("last_workspace_id", ID, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_users"),
        sa.UniqueConstraint("subject", name="uq_users_subject"),
        info={"noun": "user"},
    )
    op.create_table(
        "workspaces",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("allowed_providers", sa.JSON(), nullable=True),
        sa.Column("rate_clock", sa.Double(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_workspaces"),
        info={"noun": "workspace"},
    )
    op.create_table(
        "credit_lots",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("granted", sa.Integer(), nullable=False),
        sa.Column("remaining", sa.Integer(), nullable=False),
        sa.Column("expires_at", TIME, nullable=True),
        sa.Column("usable_until", TIME, nullable=True),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("granted_by", ID, nullable=True),
        sa.Column("idempotency_key", ID, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.CheckConstraint("remaining >= 0 AND remaining <= granted", name="ck_credit_lots_remaining"),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name="fk_credit_lots_workspace_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_credit_lots"),
        sa.UniqueConstraint("workspace_id", "idempotency_key", name="uq_credit_lots_workspace_id_idempotency_key"),
        info={"noun": "lot", "scoped": True},
    )
    op.create_table(
        "llm_calls",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("call_id", ID, nullable=False),
        sa.Column("run_id", ID, nullable=True),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("provider", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("fallback", sa.Boolean(), nullable=False),
        sa.Column("error_code", sa.Text(), nullable=True),
        sa.Column("input_tokens", sa.Integer(), nullable=False),
        sa.Column("output_tokens", sa.Integer(), nullable=False),
        sa.Column("cached_tokens", sa.Integer(), nullable=False),
        sa.Column("estimated", sa.Boolean(), nullable=False),
        sa.Column("cost_usd", sa.Double(), nullable=True),
        sa.Column("first_text_ms", sa.Integer(), nullable=True),
        sa.Column("latency_ms", sa.Integer(), nullable=False),
        sa.Column("started_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name="fk_llm_calls_workspace_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_llm_calls"),
        info={"noun": "call", "scoped": True},
    )
    op.create_index("ix_llm_calls_started_at", "llm_calls", ["started_at"])
    op.create_index("ix_llm_calls_workspace_id_run_id", "llm_calls", ["workspace_id", "run_id"])
    op.create_table(
        "members",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", ID, nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("last_novel_id", ID, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name="fk_members_user_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name="fk_members_workspace_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_members"),
        sa.UniqueConstraint("workspace_id", "user_id", name="uq_members_workspace_id_user_id"),
        info={"noun": "member", "scoped": True},
    )
    op.create_index("ix_members_user_id", "members", ["user_id"])
    op.create_table(
        "novels",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("synopsis", sa.Text(), nullable=False),
        sa.Column("style_notes", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("world_revision", sa.Integer(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("updated_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspaces.id"], name="fk_novels_workspace_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_novels"),
        info={"noun": "novel", "scoped": True},
    )
    op.create_table(
        "specialists",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("field", sa.Text(), nullable=True),
        sa.Column("brief", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name="fk_specialists_workspace_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_specialists"),
        info={"noun": "specialist", "scoped": True},
    )
    op.create_table(
        "chapters",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("part", sa.Text(), nullable=True),
        sa.Column("summary", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_chapters_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_chapters"),
        info={"noun": "chapter", "scoped": True},
    )
    op.create_index("ix_chapters_workspace_id_novel_id_position", "chapters", ["workspace_id", "novel_id", "position"])
    op.create_table(
        "conversations",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("named_by_author", sa.Boolean(), nullable=False),
        sa.Column("as_of_chapter_id", ID, nullable=True),
        sa.Column("message_count", sa.Integer(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("updated_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_conversations_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_conversations"),
        info={"noun": "conversation", "scoped": True},
    )
    op.create_index(
        "ix_conversations_workspace_id_novel_id_updated_at_id",
        "conversations",
        ["workspace_id", "novel_id", "updated_at", "id"],
    )
    op.create_table(
        "credentials",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("member_id", ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("secret_hash", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("active_novel_id", ID, nullable=True),
        sa.Column("confined", sa.Boolean(), nullable=False),
        sa.Column("token_hash", ID, nullable=True),
        sa.Column("expires_at", TIME, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["token_hash"], ["credentials.secret_hash"], name="fk_credentials_token_hash", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id", "member_id"],
            ["members.workspace_id", "members.id"],
            name="fk_credentials_workspace_id_member_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_credentials"),
        sa.UniqueConstraint("secret_hash", name="uq_credentials_secret_hash"),
        info={"noun": "token", "scoped": True},
    )
    op.create_index("ix_credentials_token_hash", "credentials", ["token_hash"])
    op.create_index("ix_credentials_workspace_id_member_id", "credentials", ["workspace_id", "member_id"])
    op.create_table(
        "credit_entries",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("lot_id", ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("amount", sa.Integer(), nullable=False),
        sa.Column("run_id", ID, nullable=True),
        sa.Column("action", sa.Text(), nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "lot_id"],
            ["credit_lots.workspace_id", "credit_lots.id"],
            name="fk_credit_entries_workspace_id_lot_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_credit_entries"),
        info={"noun": "entry", "scoped": True, "privileges": "SELECT, INSERT"},
    )
    op.create_index("ix_credit_entries_workspace_id_lot_id", "credit_entries", ["workspace_id", "lot_id"])
    op.create_index(
        "uq_one_hold",
        "credit_entries",
        ["workspace_id", "run_id", "lot_id"],
        unique=True,
        postgresql_where=sa.text("kind = 'hold'"),
        sqlite_where=sa.text("kind = 'hold'"),
    )
    op.create_index(
        "uq_one_settlement",
        "credit_entries",
        ["workspace_id", "run_id", "lot_id"],
        unique=True,
        postgresql_where=sa.text("kind IN ('charge', 'refund')"),
        sqlite_where=sa.text("kind IN ('charge', 'refund')"),
    )
    op.create_table(
        "cuts",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("chapter_id", ID, nullable=False),
        sa.Column("chapter_title", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("opening", sa.Text(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("paragraphs", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_cuts_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_cuts"),
        info={"noun": "cut", "scoped": True},
    )
    op.create_index("ix_cuts_workspace_id_novel_id_id", "cuts", ["workspace_id", "novel_id", "id"])
    op.create_table(
        "editorial_results",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("operation", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("chapter_id", ID, nullable=True),
        sa.Column("run_id", ID, nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("opening", sa.Text(), nullable=False),
        sa.Column("changes", sa.Integer(), nullable=False),
        sa.Column("words_before", sa.Integer(), nullable=False),
        sa.Column("words_after", sa.Integer(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("instruction", sa.Text(), nullable=False),
        sa.Column("applied", sa.JSON(), nullable=False),
        sa.Column("notices", sa.JSON(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("citations", sa.JSON(), nullable=False),
        sa.Column("contributions", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_editorial_results_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_editorial_results"),
        info={"noun": "result", "scoped": True},
    )
    op.create_index(
        "ix_editorial_results_workspace_id_novel_id_id", "editorial_results", ["workspace_id", "novel_id", "id"]
    )
    op.create_table(
        "entities",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("aliases", sa.JSON(), nullable=False),
        sa.Column("known_from", sa.JSON(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("importance", sa.Text(), nullable=True),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("former_names", sa.JSON(), nullable=False),
        sa.Column("search_key", ID, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_entities_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_entities"),
        info={"noun": "entity", "scoped": True},
    )
    op.create_index(
        "ix_entities_workspace_id_novel_id_search_key_id", "entities", ["workspace_id", "novel_id", "search_key", "id"]
    )
    op.create_table(
        "invitations",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("member_id", ID, nullable=False),
        sa.Column("secret_hash", ID, nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("note", sa.Text(), nullable=False),
        sa.Column("expires_at", TIME, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "member_id"],
            ["members.workspace_id", "members.id"],
            name="fk_invitations_workspace_id_member_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_invitations"),
        sa.UniqueConstraint("secret_hash", name="uq_invitations_secret_hash"),
        info={"noun": "invitation", "scoped": True},
    )
    op.create_index("ix_invitations_workspace_id_member_id", "invitations", ["workspace_id", "member_id"])
    op.create_table(
        "review_dismissals",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("quotations", sa.JSON(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_review_dismissals_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_review_dismissals"),
        info={"noun": "dismissal", "scoped": True},
    )
    op.create_index("ix_review_dismissals_workspace_id_novel_id", "review_dismissals", ["workspace_id", "novel_id"])
    op.create_table(
        "reviews",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("report", sa.JSON(), nullable=True),
        sa.Column("snapshot", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_reviews_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_reviews"),
        info={"noun": "review", "scoped": True},
    )
    op.create_index("ix_reviews_workspace_id_novel_id_id", "reviews", ["workspace_id", "novel_id", "id"])
    op.create_table(
        "conversation_readings",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("conversation_id", ID, nullable=False),
        sa.Column("last_position", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "conversation_id"],
            ["conversations.workspace_id", "conversations.id"],
            name="fk_conversation_readings_workspace_id_conversation_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_conversation_readings"),
        info={"noun": "conversation_reading", "scoped": True},
    )
    op.create_index(
        "ix_conversation_readings_workspace_id_conversation_id",
        "conversation_readings",
        ["workspace_id", "conversation_id"],
    )
    op.create_table(
        "editorial_parts",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("result_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("scene_id", ID, nullable=True),
        sa.Column("version_id", ID, nullable=True),
        sa.Column("segments", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "result_id"],
            ["editorial_results.workspace_id", "editorial_results.id"],
            name="fk_editorial_parts_workspace_id_result_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_editorial_parts"),
        info={"noun": "part", "scoped": True},
    )
    op.create_index(
        "ix_editorial_parts_workspace_id_result_id_position",
        "editorial_parts",
        ["workspace_id", "result_id", "position"],
    )
    op.create_index("ix_editorial_parts_workspace_id_scene_id", "editorial_parts", ["workspace_id", "scene_id"])
    op.create_table(
        "facts",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("entity_id", ID, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("related_entity_id", ID, nullable=True),
        sa.Column("quote", sa.Text(), nullable=True),
        sa.Column("scene_id", ID, nullable=True),
        sa.Column("evidence_lost", sa.Boolean(), nullable=False),
        sa.Column("from_chapter_id", ID, nullable=True),
        sa.Column("supersedes_id", ID, nullable=True),
        sa.Column("pinned", sa.Boolean(), nullable=False),
        sa.Column("planned", sa.Boolean(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("follows_evidence", sa.Boolean(), nullable=False),
        sa.Column("conflicts_with_id", ID, nullable=True),
        sa.Column("proposed_text", sa.Text(), nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "entity_id"],
            ["entities.workspace_id", "entities.id"],
            name="fk_facts_workspace_id_entity_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_facts_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id", "related_entity_id"],
            ["entities.workspace_id", "entities.id"],
            name="fk_facts_workspace_id_related_entity_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_facts"),
        info={"noun": "fact", "scoped": True},
    )
    op.create_index("ix_facts_workspace_id_entity_id", "facts", ["workspace_id", "entity_id"])
    op.create_index("ix_facts_workspace_id_novel_id_status_id", "facts", ["workspace_id", "novel_id", "status", "id"])
    op.create_index("ix_facts_workspace_id_related_entity_id", "facts", ["workspace_id", "related_entity_id"])
    op.create_index("ix_facts_workspace_id_scene_id", "facts", ["workspace_id", "scene_id"])
    op.create_table(
        "messages",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("conversation_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=True),
        sa.Column("run_id", ID, nullable=True),
        sa.Column("options", sa.JSON(), nullable=True),
        sa.Column("provider", sa.Text(), nullable=True),
        sa.Column("model", sa.Text(), nullable=True),
        sa.Column("input_tokens", sa.Integer(), nullable=True),
        sa.Column("output_tokens", sa.Integer(), nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("citations", sa.JSON(), nullable=True),
        sa.Column("reading", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(
            ["workspace_id", "conversation_id"],
            ["conversations.workspace_id", "conversations.id"],
            name="fk_messages_workspace_id_conversation_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_messages"),
        info={"noun": "message", "scoped": True},
    )
    op.create_index(
        "ix_messages_workspace_id_conversation_id_position", "messages", ["workspace_id", "conversation_id", "position"]
    )
    op.create_table(
        "review_findings",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("review_id", ID, nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("severity", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("suggestion", sa.Text(), nullable=False),
        sa.Column("canon", sa.Text(), nullable=True),
        sa.Column("quotations", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "review_id"],
            ["reviews.workspace_id", "reviews.id"],
            name="fk_review_findings_workspace_id_review_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_review_findings"),
        info={"noun": "finding", "scoped": True},
    )
    op.create_index(
        "ix_review_findings_workspace_id_review_id_rank", "review_findings", ["workspace_id", "review_id", "rank"]
    )
    op.create_table(
        "review_readings",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("review_id", ID, nullable=False),
        sa.Column("chapter", sa.Integer(), nullable=False),
        sa.Column("start", sa.Integer(), nullable=False),
        sa.Column("stop", sa.Integer(), nullable=False),
        sa.Column("reply", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "review_id"],
            ["reviews.workspace_id", "reviews.id"],
            name="fk_review_readings_workspace_id_review_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_review_readings"),
        info={"noun": "review_reading", "scoped": True},
    )
    op.create_index(
        "ix_review_readings_workspace_id_review_id_chapter_start",
        "review_readings",
        ["workspace_id", "review_id", "chapter", "start"],
    )
    op.create_table(
        "review_scenes",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("review_id", ID, nullable=False),
        sa.Column("chapter", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("scene_id", ID, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "review_id"],
            ["reviews.workspace_id", "reviews.id"],
            name="fk_review_scenes_workspace_id_review_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_review_scenes"),
        info={"noun": "review_scene", "scoped": True},
    )
    op.create_index(
        "ix_review_scenes_workspace_id_review_id_chapter_position",
        "review_scenes",
        ["workspace_id", "review_id", "chapter", "position"],
    )
    op.create_table(
        "runs",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("conversation_id", ID, nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("stalls", sa.Integer(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=True),
        sa.Column("lease_until", sa.Double(), nullable=False),
        sa.Column("stop_requested", sa.Boolean(), nullable=False),
        sa.Column("has_checkpoints", sa.Boolean(), nullable=False),
        sa.Column("output_shown", sa.Boolean(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("price", sa.Integer(), nullable=False),
        sa.Column("idempotency_key", ID, nullable=True),
        sa.Column("request_hash", sa.Text(), nullable=True),
        sa.Column("allowed_providers", sa.JSON(), nullable=True),
        sa.Column("traceparent", sa.Text(), nullable=True),
        sa.Column("error_code", sa.Text(), nullable=True),
        sa.Column("error_detail", sa.Text(), nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("ended_at", TIME, nullable=True),
        sa.Column("input", sa.JSON(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(
            ["workspace_id", "conversation_id"],
            ["conversations.workspace_id", "conversations.id"],
            name="fk_runs_workspace_id_conversation_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_runs_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_runs"),
        info={"noun": "run", "scoped": True},
    )
    op.create_index(
        "ix_runs_key",
        "runs",
        ["workspace_id", "idempotency_key"],
        postgresql_where=sa.text("idempotency_key IS NOT NULL"),
        sqlite_where=sa.text("idempotency_key IS NOT NULL"),
    )
    op.create_index(
        "ix_runs_open",
        "runs",
        ["workspace_id", "conversation_id"],
        unique=True,
        postgresql_where=sa.text("status IN ('queued', 'running')"),
        sqlite_where=sa.text("status IN ('queued', 'running')"),
    )
    op.create_index("ix_runs_workspace_id_conversation_id", "runs", ["workspace_id", "conversation_id"])
    op.create_index("ix_runs_workspace_id_novel_id_kind_id", "runs", ["workspace_id", "novel_id", "kind", "id"])
    op.create_table(
        "scenes",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("chapter_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("version_id", ID, nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("characters", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "chapter_id"],
            ["chapters.workspace_id", "chapters.id"],
            name="fk_scenes_workspace_id_chapter_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_scenes_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_scenes"),
        info={"noun": "scene", "scoped": True},
    )
    op.create_index("ix_scenes_workspace_id_chapter_id_position", "scenes", ["workspace_id", "chapter_id", "position"])
    op.create_index("ix_scenes_workspace_id_novel_id", "scenes", ["workspace_id", "novel_id"])
    op.create_table(
        "summary_sources",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("chapter_id", ID, nullable=False),
        sa.Column("by_author", sa.Boolean(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "chapter_id"],
            ["chapters.workspace_id", "chapters.id"],
            name="fk_summary_sources_workspace_id_chapter_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_summary_sources_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_summary_sources"),
        info={"noun": "summary_source", "scoped": True},
    )
    op.create_index("ix_summary_sources_workspace_id_chapter_id", "summary_sources", ["workspace_id", "chapter_id"])
    op.create_index("ix_summary_sources_workspace_id_novel_id", "summary_sources", ["workspace_id", "novel_id"])
    op.create_table(
        "checkpoints",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("run_id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("value", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "run_id"],
            ["runs.workspace_id", "runs.id"],
            name="fk_checkpoints_workspace_id_run_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_checkpoints"),
        info={"noun": "checkpoint", "scoped": True},
    )
    op.create_index("ix_checkpoints_workspace_id_run_id_name", "checkpoints", ["workspace_id", "run_id", "name"])
    op.create_table(
        "contributions",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("message_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("specialist", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("task", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("provider", sa.Text(), nullable=True),
        sa.Column("model", sa.Text(), nullable=True),
        sa.Column("input_tokens", sa.Integer(), nullable=True),
        sa.Column("output_tokens", sa.Integer(), nullable=True),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("checks", sa.JSON(), nullable=True),
        sa.ForeignKeyConstraint(
            ["workspace_id", "message_id"],
            ["messages.workspace_id", "messages.id"],
            name="fk_contributions_workspace_id_message_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_contributions"),
        info={"noun": "contribution", "scoped": True},
    )
    op.create_index("ix_contributions_workspace_id_message_id", "contributions", ["workspace_id", "message_id"])
    op.create_table(
        "jobs",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("run_id", ID, nullable=False),
        sa.Column("batch", sa.Text(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("lease_until", sa.Double(), nullable=False),
        sa.Column("deadline", sa.Double(), nullable=True),
        sa.Column("taken", sa.Boolean(), nullable=False),
        sa.Column("result", sa.JSON(), nullable=True),
        sa.Column("request", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "run_id"],
            ["runs.workspace_id", "runs.id"],
            name="fk_jobs_workspace_id_run_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_jobs"),
        info={"noun": "job", "scoped": True},
    )
    op.create_index(
        "ix_jobs_workspace_id_run_id_batch_position", "jobs", ["workspace_id", "run_id", "batch", "position"]
    )
    op.create_table(
        "scene_readings",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("novel_id", ID, nullable=False),
        sa.Column("scene_id", ID, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("passages", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "novel_id"],
            ["novels.workspace_id", "novels.id"],
            name="fk_scene_readings_workspace_id_novel_id",
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["workspace_id", "scene_id"],
            ["scenes.workspace_id", "scenes.id"],
            name="fk_scene_readings_workspace_id_scene_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_scene_readings"),
        info={"noun": "scene_reading", "scoped": True},
    )
    op.create_index("ix_scene_readings_workspace_id_novel_id", "scene_readings", ["workspace_id", "novel_id"])
    op.create_index("ix_scene_readings_workspace_id_scene_id", "scene_readings", ["workspace_id", "scene_id"])
    op.create_table(
        "scene_versions",
        sa.Column("workspace_id", ID, nullable=False),
        sa.Column("id", ID, nullable=False),
        sa.Column("scene_id", ID, nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("kept", sa.Boolean(), nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("paragraphs", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id", "scene_id"],
            ["scenes.workspace_id", "scenes.id"],
            name="fk_scene_versions_workspace_id_scene_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("workspace_id", "id", name="pk_scene_versions"),
        info={"noun": "version", "scoped": True},
    )
    op.create_index("ix_scene_versions_workspace_id_scene_id_id", "scene_versions", ["workspace_id", "scene_id", "id"])
