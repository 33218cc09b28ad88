"""Sums over the call records. Those of a finished hour or day are stored, so that a chart need not read its calls."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from typing import Any, Literal, NamedTuple, get_args

import sqlalchemy as sa

from roomy_core.db import Database, Tx, delete, select
from roomy_core.errors import Conflict
from roomy_core.tables.calls import all_llm_calls, call_tallies, llm_calls
from roomy_core.tables.schema import now

Dimension = Literal["scope", "provider", "workspace"]
Period = Literal["day", "week", "month", "quarter"]

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
_PERIODS = {"day": (_HOUR, 24), "week": (_DAY, 7), "month": (_DAY, 30), "quarter": (_DAY, 90)}
# A record is dated by its attempt's start, but written at its end.
_SETTLES_IN = _HOUR


class Tally(NamedTuple):
    """Stored as a list in this order."""

    attempts: int = 0
    answers: int = 0
    fallbacks: int = 0
    failures: int = 0
    cost_usd: float = 0
    priced: int = 0
    unpriced: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    latency_ms: int = 0
    first_text_ms: int = 0
    first_texts: int = 0


Sums = list[Any]
"""A tally as a plain list, which is quicker to make by the thousand."""


class Span(NamedTuple):
    start: datetime
    end: datetime


_calls, _stored = all_llm_calls.c, call_tallies.c
_answered = _calls.status == "completed"
_SUMS = {
    "attempts": sa.func.count(),
    "answers": sa.func.count().filter(_answered),
    "fallbacks": sa.func.count().filter(_answered, _calls.fallback),
    "failures": sa.func.count().filter(_calls.status == "failed"),
    "cost_usd": sa.func.sum(_calls.cost_usd),
    "priced": sa.func.count(_calls.cost_usd),
    # An attempt that failed before using a token has no price because there is nothing to pay for.
    "unpriced": sa.func.count().filter(_calls.cost_usd.is_(None), _answered | (_calls.input_tokens > 0)),
    "input_tokens": sa.func.sum(_calls.input_tokens),
    "output_tokens": sa.func.sum(_calls.output_tokens),
    "latency_ms": sa.func.sum(_calls.latency_ms).filter(_answered),
    "first_text_ms": sa.func.sum(_calls.first_text_ms).filter(_answered),
    "first_texts": sa.func.count(_calls.first_text_ms).filter(_answered),
}
_WITHIN = _calls.started_at >= sa.bindparam("start"), _calls.started_at < sa.bindparam("end")
_COUNT = select(all_llm_calls, sa.func.count()).where(*_WITHIN)
_OLDEST = select(all_llm_calls, sa.func.min(_calls.started_at))


def spans(period: Period, moment: datetime) -> list[Span]:
    """Its hours or days in UTC, of which the last is still going on."""
    step, count = _PERIODS[period]
    latest = moment.replace(hour=moment.hour if step == _HOUR else 0, minute=0, second=0, microsecond=0)
    return [Span(latest - step * ago, latest - step * (ago - 1)) for ago in reversed(range(count))]


def _pieces(span: Span, moment: datetime) -> list[Span]:
    """A day that is still open is taken by the hour, so that only its last hours are read from the records."""
    if span.end + _SETTLES_IN <= moment:
        return [span]
    starts = (span.start + _HOUR * hour for hour in range((span.end - span.start) // _HOUR))
    return [Span(start, start + _HOUR) for start in starts if start <= moment]


def _id(by: Dimension, span: Span) -> str:
    return f"{by} {span.start:%Y-%m-%dT%H} {span.end:%Y-%m-%dT%H}"


@cache
def _query(by: Dimension) -> sa.Select[*tuple[Any, ...]]:
    key = _calls["workspace_id" if by == "workspace" else by]
    return select(all_llm_calls, key, *(_SUMS[name] for name in Tally._fields)).where(*_WITHIN).group_by(key)


async def _from_records(db: Database, by: Dimension, span: Span) -> dict[str, Sums]:
    return {key: [n or 0 for n in sums] for key, *sums in await db.peek(_query(by), **span._asdict())}


async def tallies(db: Database, by: Dimension, wanted: list[Span], moment: datetime) -> list[dict[str, Sums]]:
    """In each span, for each scope, provider or workspace that made calls."""
    pieces = [_pieces(span, moment) for span in wanted]
    ids = [_id(by, piece) for each in pieces for piece in each]
    async with db.read(None) as tx:
        rows = await tx.all(select(call_tallies, _stored.id, _stored.sums).where(_stored.id.in_(ids)))
        oldest = await tx.scalar(_OLDEST) or moment
    stored, found = {row.id: row.sums for row in rows}, []
    for each in pieces:
        parts = [stored.get(_id(by, p)) or await _from_records(db, by, p) for p in each if p.end > oldest]
        found.append(parts[0] if len(parts) == 1 else by_key(parts))
    return found


def by_key(parts: list[dict[str, Sums]]) -> dict[str, Sums]:
    grouped: dict[str, list[Sums]] = {}
    for part in parts:
        for key, sums in part.items():
            grouped.setdefault(key, []).append(sums)
    return {key: added(group) for key, group in grouped.items()}


def added(group: Iterable[Sums]) -> Sums:
    return list(map(sum, zip(*group, strict=True)))


async def store_tallies(db: Database, *, recount: bool = True) -> None:
    """Stores what has settled. A `recount` also renews a span that has gained or lost records since it was stored."""
    moment = now()
    async with db.read(None) as tx:
        rows = await tx.all(select(call_tallies, _stored.start, _stored.end, _stored.attempts).distinct())
        oldest = await tx.scalar(_OLDEST) or moment
    known = {Span(row.start, row.end): row.attempts for row in rows}
    shown = {piece for span in spans("day", moment) + spans("quarter", moment) for piece in _pieces(span, moment)}
    settled = {span for span in shown if oldest < span.end <= moment - _SETTLES_IN}
    for span in sorted(settled | known.keys(), reverse=True):
        if span not in settled:
            await _store(db, span, 0)
        elif recount or span not in known:
            ((attempts,),) = await db.peek(_COUNT, **span._asdict())
            if attempts != known.get(span, 0):
                await _store(db, span, attempts)


async def _store(db: Database, span: Span, attempts: int) -> None:
    same = span._asdict() | {"attempts": attempts}
    dimensions = get_args(Dimension) if attempts else ()
    rows = [same | {"id": _id(by, span), "sums": await _from_records(db, by, span)} for by in dimensions]
    # Another gateway may be storing the same.
    with suppress(Conflict):
        async with db.write(None) as tx:
            await tx.run(delete(call_tallies).filter_by(**span._asdict()))
            await tx.add(call_tallies, *rows)


async def forget_tallies(tx: Tx) -> None:
    """Drops those that may count a call of this transaction's workspace, before it is erased."""
    started = llm_calls.c.started_at
    # Without the count, PostgreSQL looks for the two ends by walking every workspace's calls in order of time.
    ((count, first, last),) = await tx.all(
        select(llm_calls, sa.func.count(), sa.func.min(started), sa.func.max(started))
    )
    if count:
        await tx.run(delete(call_tallies).where(_stored.end > first, _stored.start <= last))
