"""Finding a phrase in a novel's conversations.

The database decides what matches. For a novel with many messages, sieves kept in this process spare it most of the
reading. They are made after a search, so a turn pays nothing for them, and one that is out of date is not used.
"""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from cachetools import LRUCache
from fastapi import BackgroundTasks
from sqlalchemy import BindParameter, ColumnElement, Select, bindparam, func

from roomy_core.db import Row, Tx, select
from roomy_core.errors import Unavailable
from roomy_core.tables.chat import conversations, messages
from roomy_gateway.chat.sieve import marks_of, may_hold, sieve_of
from roomy_gateway.deps import Principal

_FEW_MESSAGES = 2000
_MESSAGES_AT_ONCE = 4000
_CONVERSATIONS_AT_ONCE = 200
_MEMORY, _LARGEST_SIEVE, _OVERHEAD = 64 << 20, 12 << 10, 250

Sieves = dict[str, tuple[int, bytes]]
"""By conversation, how many messages it had and their sieve. Messages are only ever added."""

_novels: LRUCache[tuple[str, str], Sieves] = LRUCache(
    _MEMORY, lambda sieves: sum(len(sieve) + _OVERHEAD for _, sieve in sieves.values())
)
_being_sieved: set[tuple[str, str]] = set()

_THESE: BindParameter[Any] = bindparam("these", expanding=True)
_COUNTS = select(conversations, *conversations.c["id", "message_count"])
_TEXTS = (
    select(messages, messages.c.conversation_id, func.count(), func.aggregate_strings(messages.c.text, "\n"))
    .where(messages.c.conversation_id.in_(_THESE))
    .group_by(messages.c.conversation_id)
)


async def search(
    caller: Principal,
    tx: Tx,
    later: BackgroundTasks,
    novel_id: str,
    listing: Select[*tuple[Any, ...]],
    phrase: str,
    most: int,
) -> list[Row]:
    """The first `most` rows of `listing` whose title or any message holds the phrase, in any letter case."""
    sqlite, marks = caller.gateway.db.is_sqlite, marks_of(phrase)
    in_title = _holds(conversations.c.title, phrase, sqlite)
    sieves = _novels.get((caller.workspace_id, novel_id), {})
    likely, unsieved = [], 0
    for key, count, titled in await tx.all(listing.with_only_columns(*_COUNTS.selected_columns, in_title)):
        covered, sieve = sieves.get(key, (0, b"\0"))
        unsieved += count if covered != count else 0
        if titled or covered != count or may_hold(sieve, marks):
            likely.append((key, count))
    if unsieved > _FEW_MESSAGES:
        later.add_task(_renew_sieves, caller, novel_id)

    # A subquery that is evaluated row by row: with EXISTS, PostgreSQL may read every message of the workspace.
    said = select(messages, messages.c.position).where(
        messages.c.conversation_id == conversations.c.id, _holds(messages.c.text, phrase, sqlite)
    )
    matching = select(conversations).where(
        conversations.c.id.in_(_THESE), in_title | said.limit(1).scalar_subquery().is_not(None)
    )
    found: list[Row] = []
    for batch in _batches(likely):
        rows = {row.id: row for row in await tx.all(matching, these=batch)}
        found += (rows[key] for key in batch if key in rows)
        if len(found) >= most:
            break
    return found[:most]


async def _renew_sieves(caller: Principal, novel_id: str) -> None:
    novel = caller.workspace_id, novel_id
    if novel in _being_sieved:
        return
    _being_sieved.add(novel)
    try:
        with suppress(Unavailable):
            _novels[novel] = await _sieves_of(caller, novel_id, _novels.get(novel, {}))
    finally:
        _being_sieved.remove(novel)


async def _sieves_of(caller: Principal, novel_id: str, old: Sieves) -> Sieves:
    async with caller.read() as tx:
        counts = (await tx.all(_COUNTS.filter_by(novel_id=novel_id)))[: _MEMORY // (2 * _OVERHEAD)]
    size = min(_MEMORY // max(len(counts), 1) - _OVERHEAD, _LARGEST_SIEVE)
    sieves = {
        key: old[key] for key, count in counts if key in old and old[key][0] == count and len(old[key][1]) <= size
    }

    def add(rows: Sequence[Row]) -> None:
        sieves.update((key, (count, sieve_of(text, size))) for key, count, text in rows)

    for batch in _batches([(key, count) for key, count in counts if key not in sieves]):
        async with caller.read() as tx:
            rows = await tx.all(_TEXTS, these=batch)
        await asyncio.to_thread(add, rows)
    return sieves


def _batches(counts: Sequence[tuple[str, int]]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for key, count in counts:
        batch.append(key)
        size += count
        if size >= _MESSAGES_AT_ONCE or len(batch) >= _CONVERSATIONS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _holds(column: ColumnElement[Any], text: str, sqlite: bool) -> ColumnElement[bool]:
    # Keyboards give one apostrophe, and models often write the other.
    if "'" in (text := text.replace("’", "'")):
        column = func.replace(column, "’", "'", type_=column.type)
    if not sqlite:
        return column.icontains(text, autoescape=True)
    # SQLite's LIKE is the quicker, but ignores case in ASCII only, so "È" would miss "è".
    if text.isascii():
        return column.contains(text, autoescape=True)
    either_case = (f"[{c}{c.swapcase()}]" if c.isalpha() or c in "*?[" else c for c in text)
    return column.op("GLOB", is_comparison=True)(f"*{''.join(either_case)}*")
