"""What all tables have in common."""

from datetime import UTC, datetime
from itertools import chain
from typing import Any

import sqlalchemy as sa
from sqlalchemy.schema import SchemaItem

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    }
)
views: dict[str, sa.Select[*tuple[Any, ...]]] = {}

Id = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
Json = sa.JSON(none_as_null=True)


class Timestamp(sa.TypeDecorator[datetime]):
    """An aware time in UTC, also on SQLite, which forgets the zone."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def now() -> datetime:
    return datetime.now(UTC)


def column(name: str, kind: Any = sa.Text, default: Any = None, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, default=default, **options)


def optional(name: str, kind: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind)


def stamp(name: str = "created_at") -> sa.Column[Any]:
    return column(name, Timestamp, now)


def only_where(condition: str) -> dict[str, Any]:
    """The options of a partial index."""
    return {"postgresql_where": sa.text(condition), "sqlite_where": sa.text(condition)}


def parent(name: str, of: sa.Table, *order: str, nullable: bool = False) -> list[SchemaItem]:
    """A reference within the workspace, deleted with its target, and indexed together with `order`."""
    return [
        sa.Column(name, Id, nullable=nullable),
        sa.ForeignKeyConstraint(["workspace_id", name], [of.c.workspace_id, of.c.id], ondelete="CASCADE"),
        sa.Index(None, "workspace_id", name, *order),
    ]


def scoped_table(name: str, noun: str, *items: SchemaItem | list[SchemaItem], root: bool = False) -> sa.Table:
    """A table under row-level security. One with no `parent` is a `root`, erased with its workspace."""
    erased = [sa.ForeignKey("workspaces.id", ondelete="CASCADE")] if root else []
    flat = chain.from_iterable(item if isinstance(item, list) else [item] for item in items)
    return sa.Table(
        name,
        metadata,
        sa.Column("workspace_id", Id, *erased, primary_key=True),
        sa.Column("id", Id, primary_key=True),
        *sorted(flat, key=lambda item: not isinstance(item, sa.Column)),
        info={"noun": noun, "scoped": True},
    )


def installation_table(name: str, noun: str, *items: SchemaItem) -> sa.Table:
    """A table about the installation itself: identities and model routes, never an author's work."""
    return sa.Table(name, metadata, sa.Column("id", Id, primary_key=True), *items, info={"noun": noun})


def is_scoped(table: object) -> bool:
    table = getattr(table, "element", table)
    return isinstance(table, sa.Table) and "scoped" in table.info


def crossing(name: str, query: sa.Select[*tuple[Any, ...]]) -> sa.TableClause:
    """A read-only view across workspaces, the only way past row-level security. It never shows an author's text."""
    views[name] = query
    return sa.table(name, *(sa.column(c.key or "", c.type) for c in query.selected_columns))
