import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress
from functools import lru_cache
from typing import Any, TypeAlias

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.sql import visitors

from roomy_core.db.engines import begin_postgres, begin_sqlite, open_engine
from roomy_core.db.scoped import insert, select
from roomy_core.errors import Conflict, NotFound, Unavailable
from roomy_core.tables.schema import is_scoped

Row: TypeAlias = sa.Row[*tuple[Any, ...]]


class Tx:
    """An open transaction. Keyword arguments fill a statement's `bindparam`s, or an insert's columns."""

    def __init__(self, connection: AsyncConnection, workspace_id: str | None) -> None:
        self._connection = connection
        self._workspace_id = workspace_id

    @property
    def workspace_id(self) -> str:
        assert self._workspace_id, "this transaction belongs to no workspace"
        return self._workspace_id

    async def all(self, statement: sa.Executable, /, **params: object) -> Sequence[Row]:
        return (await self._execute(statement, params)).all()

    async def first(self, statement: sa.Executable, /, **params: object) -> Row | None:
        return (await self._execute(statement, params)).first()

    async def scalar(self, statement: sa.Executable, /, **params: object) -> Any:
        return (await self._execute(statement, params)).scalar()

    async def run(self, statement: sa.Executable, /, **params: object) -> int:
        """Returns the number of rows changed."""
        return (await self._execute(statement, params)).rowcount

    async def run_many(self, statement: sa.Executable, rows: Sequence[Mapping[str, object]]) -> None:
        if rows:
            scope = self._scope(statement)
            await _execute(self._connection, statement, [{**row, **scope} for row in rows])

    async def add(self, table: sa.Table, *rows: Mapping[str, object]) -> None:
        """Insert rows, which must all have the same keys."""
        await self.run_many(insert(table), rows)

    async def get(self, table: sa.Table, row_id: str, *columns: Any, **equal: object) -> Row:
        """The row with this id whose other columns are `equal`; else `NotFound`, named after the table's noun."""
        row = await self.first(select(table, *columns).filter_by(id=row_id, **equal))
        if row is None:
            raise NotFound.of(table.info["noun"])
        return row

    async def _execute(self, statement: sa.Executable, params: dict[str, object]) -> sa.CursorResult[*tuple[Any, ...]]:
        return await _execute(self._connection, statement, params | self._scope(statement))

    def _scope(self, statement: sa.Executable) -> dict[str, object]:
        if isinstance(statement, sa.Insert | sa.Update) and not is_scoped(statement.table):
            return {}
        return {"ws": self._workspace_id}


class Database:
    """No transaction stays open across a model call, a stream or heavy computing: PostgreSQL ends idle writers.

    `None` for a workspace opens a transaction that sees only the installation's own tables.
    """

    def __init__(self, url: str, *, pool_size: int = 8) -> None:
        self.engine = open_engine(url, pool_size)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._begin = begin_sqlite if self.is_sqlite else begin_postgres
        # SQLite has one writer, and waiting here is fairer and quicker than its sleeping busy handler.
        self._writer: AbstractAsyncContextManager[None] = asyncio.Lock() if self.is_sqlite else nullcontext()

    def read(self, workspace_id: str | None) -> AbstractAsyncContextManager[Tx]:
        """A read-only view of one moment."""
        return self._transaction(workspace_id, write=False)

    @asynccontextmanager
    async def write(self, workspace_id: str | None) -> AsyncIterator[Tx]:
        """Commits when the block ends, and rolls back if it raises."""
        async with self._writer, self._transaction(workspace_id, write=True) as tx:
            yield tx

    async def peek(self, statement: sa.Executable, /, **params: object) -> Sequence[Row]:
        """Read a view made with `tables.schema.crossing`, in one round trip."""
        _require_crossing(statement)

        async def read() -> Sequence[Row]:
            async with self._connection() as connection:
                return (await _execute(connection, statement, params)).all()

        # The pool may hold connections from before a restart of the server.
        with suppress(Unavailable):
            return await read()
        return await read()

    async def close(self) -> None:
        await self.engine.dispose()

    @asynccontextmanager
    async def _transaction(self, workspace_id: str | None, *, write: bool) -> AsyncIterator[Tx]:
        async with self._connection() as connection:
            driver = await self._live_driver(connection)
            try:
                await _control(driver, self._begin(workspace_id, write=write))
                yield Tx(connection, workspace_id)
                await _control(driver, "COMMIT")
            except BaseException:
                await asyncio.shield(_roll_back(connection, driver))
                raise

    async def _live_driver(self, connection: AsyncConnection) -> Any:
        while True:
            try:
                driver: Any = (await connection.get_raw_connection()).driver_connection
            except Exception as error:
                raise _unavailable() from error
            if self.is_sqlite or not driver.is_closed():
                return driver
            await connection.invalidate()

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[AsyncConnection]:
        try:
            connection = await self.engine.connect()
        except Exception as error:
            raise _unavailable() from error
        try:
            yield connection
        except sa.exc.DBAPIError as error:
            if _is_outage(error):
                raise _unavailable() from error
            if isinstance(error, sa.exc.IntegrityError):
                detail = "Something that this depends on was changed or deleted at the same moment. Try again."
                raise Conflict("concurrent_change", detail) from error
            raise
        finally:
            await asyncio.shield(connection.close())


async def _execute(
    connection: AsyncConnection, statement: sa.Executable, params: Any
) -> sa.CursorResult[*tuple[Any, ...]]:
    try:
        return await connection.execute(statement, params)
    except OSError as error:  # asyncpg's timeouts and resets reach us unwrapped
        raise _unavailable() from error


@lru_cache(maxsize=64)
def _require_crossing(statement: Any) -> None:
    """Outside a transaction the login's own rights apply, and row-level security does not bind the tables' owner."""
    if statement.is_dml or any(map(is_scoped, visitors.iterate(statement))):
        raise TypeError("peek only reads crossing views; use read() or write() for a workspace's tables")


async def _control(driver: Any, sql: str) -> None:
    try:
        await driver.execute(sql)
    except Exception as error:
        raise _unavailable() from error


async def _roll_back(connection: AsyncConnection, driver: Any) -> None:
    if connection.invalidated:
        return
    try:
        await driver.execute("ROLLBACK")
    except Exception:
        await connection.invalidate()


def _is_outage(error: sa.exc.DBAPIError) -> bool:
    # Lost connection, deadlock, no resources, lock timeout, shutdown, ended for idling.
    passing = ("08", "40", "53", "55P03", "57", "25P03")
    state = getattr(error.orig, "sqlstate", None) or ""
    return error.connection_invalidated or isinstance(error, sa.exc.OperationalError) or state.startswith(passing)


def _unavailable() -> Unavailable:
    return Unavailable("database_unavailable", "The database is not answering. Try again in a moment.")
