"""The database: its schema, and on PostgreSQL what keeps workspaces apart."""

import sqlalchemy as sa

from roomy_cli.connections import database
from roomy_cli.data_dir import DataDir
from roomy_cli.doctor.findings import Finding
from roomy_cli.settings import ProcessSettings
from roomy_core.db import Database
from roomy_core.db.engines import APP_ROLE
from roomy_core.errors import RoomyError
from roomy_core.migrations import require_schema
from roomy_core.tables import schema

_ROLE = sa.text(
    "SELECT rolsuper OR rolbypassrls AS exempt, pg_has_role(oid, 'MEMBER') AS granted, "
    "quote_ident(current_user) AS login FROM pg_roles WHERE rolname = :role"
)
# Whether the policies bind this very transaction, which they would not if its role owned the table.
_PROTECTED = sa.text(
    "SELECT relname FROM pg_class c WHERE relkind = 'r' AND pg_table_is_visible(oid) AND row_security_active(oid) "
    "AND ARRAY(SELECT polname::text FROM pg_policy WHERE polrelid = c.oid AND polpermissive) = '{own_workspace}'"
)


async def check_database(settings: ProcessSettings, folder: DataDir, *, hosted: bool) -> list[Finding]:
    if not settings.database_url:
        if hosted:
            return [Finding("FAIL", "database", "Set ROOMY_DATABASE_URL. Every service needs it.")]
        if not (folder.path / "roomy.db").exists():
            return [Finding("warn", "database", f"There is none in {folder.path} yet. `roomy up` will make it.")]
    findings = []
    try:
        async with database(settings, folder.database_url) as db:
            findings.append(Finding("ok", "database", f"{'SQLite' if db.is_sqlite else 'PostgreSQL'} answers."))
            findings.append(await _schema(db))
            if findings[-1].status == "ok" and not db.is_sqlite:
                findings.append(await _role(db))
                if findings[-1].status == "ok":
                    findings.append(await _row_security(db))
    except RoomyError as error:
        remedy = "Check the URL, and that the server is up." if settings.database_url else "Restore it from a backup."
        findings.append(Finding("FAIL", "database", f"{error.detail} {remedy}"))
    except sa.exc.DBAPIError as error:
        remedy = f"Check that it is Roomy's and undamaged, and on PostgreSQL that the login has the role {APP_ROLE}."
        findings.append(Finding("FAIL", "database", f"It cannot be read: {error.orig}. {remedy}"))
    return findings


async def _schema(db: Database) -> Finding:
    try:
        await require_schema(db)
    except RoomyError as error:
        return Finding("FAIL", "schema", error.detail)
    async with db.engine.connect() as connection:
        present = await connection.run_sync(lambda sync: sa.inspect(sync).get_table_names())
    if missing := sorted(set(schema.metadata.tables) - set(present)):
        return Finding("FAIL", "schema", f"Tables are missing: {', '.join(missing)}. Restore them from a backup.")
    return Finding("ok", "schema", "Up to date.")


async def _role(db: Database) -> Finding:
    role = next(iter(await db.peek(_ROLE, role=APP_ROLE)), None)
    if role is None:
        return Finding("FAIL", "role", f"{APP_ROLE} is missing. Run: CREATE ROLE {APP_ROLE} NOLOGIN")
    if not role.granted:
        return Finding("FAIL", "role", f"The login lacks {APP_ROLE}. Run: GRANT {APP_ROLE} TO {role.login}")
    if role.exempt:
        detail = f"{APP_ROLE} can see every workspace. Run: ALTER ROLE {APP_ROLE} NOSUPERUSER NOBYPASSRLS"
        return Finding("FAIL", "role", detail)
    return Finding("ok", "role", f"Transactions run as {APP_ROLE}, which has no special rights.")


async def _row_security(db: Database) -> Finding:
    scoped = {table.name for table in schema.metadata.tables.values() if schema.is_scoped(table)}
    async with db.read(None) as tx:
        exposed = sorted(scoped - {name for (name,) in await tx.all(_PROTECTED)})
    if exposed:
        detail = (
            f"Not in force on {', '.join(exposed)}. Run ALTER TABLE {exposed[0]} ENABLE ROW LEVEL SECURITY, and see "
            f"that own_workspace is the only policy and that {APP_ROLE} is not the owner."
        )
        return Finding("FAIL", "row-level security", detail)
    return Finding("ok", "row-level security", f"In force on all {len(scoped)} tables of workspaces.")
