"""Statement builders that add the transaction's workspace. The lint refuses SQLAlchemy's own elsewhere.

Build a statement on a hot path once, at module level, with `bindparam`: building costs more than running.
"""

from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from roomy_core.tables.schema import is_scoped

WORKSPACE = sa.bindparam("ws", type_=sa.String)


def _own(table: sa.FromClause) -> list[sa.ColumnElement[bool]]:
    return [table.c.workspace_id == WORKSPACE] if is_scoped(table) else []


def select(table: sa.FromClause, *columns: Any) -> sa.Select[*tuple[Any, ...]]:
    """Rows of `table`, or just `columns`. `.join(other)` stays in the workspace, which every foreign key includes."""
    return sa.select(*columns or [table]).select_from(table).where(*_own(table))


@cache
def insert(table: sa.Table) -> sa.Insert:
    return sa.insert(table).values(workspace_id=WORKSPACE) if is_scoped(table) else sa.insert(table)


def update(table: sa.Table) -> sa.Update:
    return sa.update(table).where(*_own(table))


def delete(table: sa.Table) -> sa.Delete:
    return sa.delete(table).where(*_own(table))


class _Now(FunctionElement[float]):
    type = sa.Double()
    inherit_cache = True


@compiles(_Now, "postgresql")
def _postgres_now(*_: object, **__: object) -> str:
    return "date_part('epoch', clock_timestamp())"


@compiles(_Now, "sqlite")
def _sqlite_now(*_: object, **__: object) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


NOW = _Now()
"""The database's clock in epoch seconds. Leases use it, because the replicas' clocks differ."""
