"""Shapes that every part of the API shares."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Generic, TypeVar

import orjson
import sqlalchemy as sa
from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, model_validator

from roomy_core.errors import Invalid
from roomy_core.text import UNSTORABLE

T = TypeVar("T")
Limit = Annotated[int, Query(ge=1, le=1000)]
Search = Annotated[str, Query(max_length=200)]


def refuse_unstorable(value: object) -> None:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            if found := UNSTORABLE.search(item):
                what = "a NUL character" if found[0] == "\x00" else "half of a surrogate pair"
                detail = f"The text holds {what} at position {found.start()}. Remove it and send again."
                raise Invalid("invalid_character", detail)
        elif isinstance(item, dict):
            pending += [*item, *item.values()]
        elif isinstance(item, list):
            pending += item


class Body(BaseModel):
    """The base of every request body."""

    @model_validator(mode="before")
    @classmethod
    def _storable(cls, data: Any) -> Any:
        refuse_unstorable(data)
        return data


class Reply(BaseModel):
    """The base of every reply. It can be validated straight from a row."""

    model_config = ConfigDict(
        from_attributes=True, json_schema_serialization_defaults_required=True, use_attribute_docstrings=True
    )


class Page(Reply, Generic[T], use_attribute_docstrings=False):  # finding them for each Page[X] slows the start
    items: list[T]
    next: str | None = None


def latest_first(
    query: sa.Select[*tuple[Any, ...]], ids: sa.ColumnElement[str], cursor: str | None, limit: int
) -> sa.Select[*tuple[Any, ...]]:
    """The rows for a `page` whose cursor is an id. Ids sort by age."""
    return (query.where(ids < cursor) if cursor else query).order_by(ids.desc()).limit(limit + 1)


def page(items: Sequence[T], limit: int, cursor: Callable[[T], str]) -> Page[T]:
    """Make a page from a query that asked for `limit + 1` rows."""
    return Page(items=list(items[:limit]), next=cursor(items[limit - 1]) if len(items) > limit else None)


class Accepted(Reply):
    run_id: str


def direct_reply(body: dict[str, Any], status: int = 200) -> Response:
    """For an outline or a long text. Passing either through its reply model takes most of a request's time."""
    return Response(orjson.dumps(body, option=orjson.OPT_UTC_Z), status, media_type="application/json")
