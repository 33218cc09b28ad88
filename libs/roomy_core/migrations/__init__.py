"""Alembic migrations. One must work beside the previous release's pods."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from roomy_core.db import Database
from roomy_core.errors import Unavailable
from roomy_core.migrations.statistics import set_statistics

HEAD = "0001"
_LOCK = 0x526F6F6D79
_INSUFFICIENT_PRIVILEGE = "42501"


async def migrate(db: Database) -> None:
    """Bring the database to this release's schema, in one transaction. Safe to run from several processes."""
    async with _connection(db) as connection:
        await connection.run_sync(_upgrade)


async def require_schema(db: Database) -> None:
    """Refuse to serve a database that has not been migrated. A newer schema is fine: that is a rollout."""
    async with _connection(db) as connection:
        if await connection.run_sync(_version) < HEAD:
            raise Unavailable("not_migrated", "The database's schema is missing or old. Run `roomy migrate` first.")


@asynccontextmanager
async def _connection(db: Database) -> AsyncIterator[AsyncConnection]:
    """The database's own words are passed on, since a change of schema holds no author's text."""
    try:
        async with db.engine.connect() as connection:
            yield connection
    except sa.exc.DBAPIError as error:
        denied = getattr(error.orig, "sqlstate", None) == _INSUFFICIENT_PRIVILEGE
        remedy = ". Roomy must log in as the database's owner." if denied else ""
        raise Unavailable("database_refused", f"The database says: {error.orig}{remedy}") from None


def _version(connection: sa.Connection) -> str:
    if not sa.inspect(connection).has_table("alembic_version"):
        return ""
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or ""


def _upgrade(connection: sa.Connection) -> None:
    if _version(connection) >= HEAD:
        return
    # Imported here because Alembic is slow to load, and most starts have nothing to migrate.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql("BEGIN")
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_LOCK})")
    try:
        command.upgrade(config, "head")
        if connection.dialect.name == "sqlite":
            set_statistics(connection)
    except BaseException:
        connection.exec_driver_sql("ROLLBACK")
        raise
    connection.exec_driver_sql("COMMIT")
