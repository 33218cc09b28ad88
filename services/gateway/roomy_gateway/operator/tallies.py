"""Sums over the call records. Those of a finished hour or day are read once, and then remembered."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from typing import Any, Literal

import sqlalchemy as sa
from cachetools import TTLCache

from roomy_core.db import Database, select
from roomy_core.tables.calls import all_llm_calls

Dimension = Literal["scope", "provider", "workspace"]
Tally = dict[str, float]
"""By the names in `_SUMS`. Tallies can be added up."""

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
# A record is dated by its attempt's start, but written at its end.
_SETTLES_IN = HOUR

_calls = all_llm_calls.c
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

_settled: TTLCache[tuple[Database, Dimension, datetime, datetime], dict[str, Tally]] = TTLCache(
    maxsize=60_000, ttl=6 * 3600, getsizeof=lambda tallies: min(len(tallies) + 1, 60_000)
)


@cache
def _query(by: Dimension) -> sa.Select[*tuple[Any, ...]]:
    key = _calls["workspace_id" if by == "workspace" else by]
    period = _calls.started_at >= sa.bindparam("start"), _calls.started_at < sa.bindparam("end")
    return select(all_llm_calls, key, *_SUMS.values()).where(*period).group_by(key)


def _pieces(start: datetime, end: datetime, moment: datetime) -> Iterator[tuple[datetime, datetime]]:
    """A day that is still open is read by the hour, so that only its last hours are read again."""
    if end + _SETTLES_IN <= moment:
        yield start, end
        return
    while start < end and start <= moment:
        yield start, (start := start + HOUR)


async def tallies(db: Database, by: Dimension, start: datetime, end: datetime, moment: datetime) -> dict[str, Tally]:
    """For each scope, provider or workspace that made calls in a whole hour or day. Do not change the result."""
    parts = []
    for since, until in _pieces(start, end, moment):
        part = _settled.get((db, by, since, until))
        if part is None:
            rows = await db.peek(_query(by), start=since, end=until)
            part = {key: {name: n or 0 for name, n in zip(_SUMS, sums, strict=True)} for key, *sums in rows}
            if until + _SETTLES_IN <= moment:
                _settled[db, by, since, until] = part
        parts.append(part)
    return parts[0] if len(parts) == 1 else by_key(parts)


def by_key(parts: list[dict[str, Tally]]) -> dict[str, Tally]:
    grouped: dict[str, list[Tally]] = {}
    for part in parts:
        for key, tally in part.items():
            grouped.setdefault(key, []).append(tally)
    return {key: added(group) for key, group in grouped.items()}


def added(group: list[Tally]) -> Tally:
    return {name: sum(tally[name] for tally in group) for name in _SUMS}
