"""PostgreSQL's privileges and row-level security, for migrations to apply to what they create.

Every transaction runs as an unprivileged role, whoever logged in. The schema's owner is exempt from the
policies, which is what lets the cross-workspace views and `pg_dump` work.
"""

from alembic import op

from roomy_core.db.engines import APP_ROLE

EVERYTHING = "SELECT, INSERT, UPDATE, DELETE"


def _execute(*statements: str) -> None:
    if op.get_bind().dialect.name == "postgresql":
        for statement in statements:
            op.execute(statement)


def create_role() -> None:
    _execute(
        f"""
        DO $$ BEGIN
            BEGIN
                IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = '{APP_ROLE}') THEN
                    CREATE ROLE {APP_ROLE} NOLOGIN;
                END IF;
            EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL;
            END;
            BEGIN
                SET LOCAL ROLE {APP_ROLE};
                SET LOCAL ROLE NONE;
            EXCEPTION WHEN insufficient_privilege THEN GRANT {APP_ROLE} TO CURRENT_USER;
            END;
        EXCEPTION WHEN insufficient_privilege THEN
            RAISE 'Roomy needs an unprivileged role. As an administrator, run: '
                'CREATE ROLE {APP_ROLE} NOLOGIN; GRANT {APP_ROLE} TO %;', quote_ident(current_user);
        END $$
        """,
        f"GRANT SELECT ON alembic_version TO {APP_ROLE}",
    )


def grant(table: str, privileges: str = EVERYTHING) -> None:
    _execute(f"GRANT {privileges} ON {table} TO {APP_ROLE}")


def isolate(table: str) -> None:
    _execute(
        f"ALTER TABLE {table} ENABLE ROW LEVEL SECURITY",
        f"CREATE POLICY own_workspace ON {table} USING (workspace_id = current_setting('roomy.workspace', true))",
    )


def protect_workspaces() -> None:
    """Operators list them all. But deleting one cascades past every policy, so only its own transaction changes it."""
    _execute(
        "ALTER TABLE workspaces ENABLE ROW LEVEL SECURITY",
        "CREATE POLICY listed ON workspaces FOR SELECT USING (true)",
        "CREATE POLICY own_workspace ON workspaces USING (id = current_setting('roomy.workspace', true))",
    )


def create_view(name: str, query: str) -> None:
    op.execute(f"CREATE VIEW {name} AS {query}")
    grant(name, "SELECT")
