"""How each kind of database is opened, and how a transaction begins in it."""

from functools import partial
from typing import Any
from uuid import UUID

import orjson
import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from roomy_core.errors import Invalid

APP_ROLE = "roomy_app"


def open_engine(url: str, pool_size: int) -> AsyncEngine:
    options: dict[str, Any] = {
        # `Database` sends BEGIN itself, in one round trip with the transaction's settings.
        "isolation_level": "AUTOCOMMIT",
        "pool_reset_on_return": None,
        "pool_size": pool_size,
        "max_overflow": 0,
        "pool_timeout": 10,
        "pool_use_lifo": True,
        "hide_parameters": True,
        "json_serializer": lambda value: orjson.dumps(value).decode(),
        "json_deserializer": orjson.loads,
    }
    scheme, _, rest = url.partition("://")
    if scheme in ("postgresql", "postgres"):
        import asyncpg

        # asyncpg reads libpq URLs (sslmode and all), which SQLAlchemy's dialect does not.
        connect = partial(asyncpg.connect, url, timeout=5, command_timeout=60)
        return create_async_engine("postgresql+asyncpg://", async_creator=connect, **options)
    if scheme == "sqlite":
        engine = create_async_engine(sa.URL.create("sqlite+aiosqlite", database=rest[1:]), **options)
        sa.event.listen(engine.sync_engine, "connect", _configure_sqlite)
        return engine
    raise Invalid("bad_database_url", "ROOMY_DATABASE_URL must start with postgresql:// or sqlite:///.")


def _configure_sqlite(connection: Any, _: object) -> None:
    cursor = connection.cursor()
    for pragma in ("busy_timeout=10000", "journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def begin_sqlite(workspace_id: str | None, *, write: bool) -> str:
    # SQLite fails at once when a reader becomes a writer, whatever the busy timeout.
    return "BEGIN IMMEDIATE" if write else "BEGIN"


def begin_postgres(workspace_id: str | None, *, write: bool) -> str:
    # All of it is local to the transaction, so nothing survives in a pool or in PgBouncer. The timeouts
    # keep one paused pod from blocking the rest. Parsing the id as a UUID makes it safe to write inline.
    begin = (
        "BEGIN; SET LOCAL lock_timeout = '8s'; SET LOCAL idle_in_transaction_session_timeout = '4s'"
        if write
        else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = '60s'"
    )
    workspace = UUID(workspace_id) if workspace_id else ""
    return f"{begin}; SET LOCAL ROLE {APP_ROLE}; SET LOCAL roomy.workspace = '{workspace}'"
