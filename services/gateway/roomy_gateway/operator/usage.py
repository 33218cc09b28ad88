"""Cost, latency and fallback rate over time."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from roomy_core.db import select
from roomy_core.tables.accounts import workspaces
from roomy_core.tables.schema import now
from roomy_gateway.deps import Operator
from roomy_gateway.operator.tallies import DAY, HOUR, Dimension, Tally, added, by_key, tallies
from roomy_gateway.schemas import Reply

router = APIRouter()

_PERIODS = {"day": (HOUR, 24), "week": (DAY, 7), "month": (DAY, 30), "quarter": (DAY, 90)}
_NOTHING = added([])


class Figures(Reply):
    attempts: int
    answers: int
    failures: int
    cost_usd: float | None
    """Of the attempts with a known price; null if none has one. With any `unpriced`, the true cost is higher."""
    unpriced: int
    input_tokens: int
    output_tokens: int
    latency_ms: int | None
    """The mean time of an answer."""
    first_text_ms: int | None
    """The mean time to an answer's first text."""
    fallback_rate: float | None
    """The share of answers that a fallback gave."""


class UsageGroup(Reply):
    key: str
    label: str
    total: Figures
    points: list[Figures]
    """One for each of `times`."""


class Usage(Reply):
    times: list[datetime]
    """The start of each hour, or of each day in UTC. The last is still going on."""
    total: Figures
    points: list[Figures]
    groups: list[UsageGroup]
    """The dearest first, and then the busiest."""
    groups_left_out: int
    """They count in `total` and `points`."""


def figures(tally: Tally) -> Figures:
    def mean(name: str, count: str) -> int | None:
        return round(tally[name] / tally[count]) if tally[count] else None

    return Figures.model_validate(
        {
            **tally,
            "cost_usd": tally["cost_usd"] if tally["priced"] or not tally["unpriced"] else None,
            "latency_ms": mean("latency_ms", "answers"),
            "first_text_ms": mean("first_text_ms", "first_texts"),
            "fallback_rate": tally["fallbacks"] / tally["answers"] if tally["answers"] else None,
        }
    )


@router.get("/usage")
async def get_usage(
    caller: Operator,
    by: Dimension = "scope",
    period: Literal["day", "week", "month", "quarter"] = "week",
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> Usage:
    """Every attempt in the installation, by the hour for a day and by the day for longer."""
    (step, count), moment = _PERIODS[period], now()
    latest = moment.replace(hour=moment.hour if step == HOUR else 0, minute=0, second=0, microsecond=0)
    times = [latest - step * ago for ago in reversed(range(count))]
    steps = [await tallies(caller.gateway.db, by, start, start + step, moment) for start in times]
    totals = by_key(steps)
    keys = sorted(totals, key=lambda key: (-totals[key]["cost_usd"], -totals[key]["attempts"], key))[:limit]
    names = {}
    if by == "workspace":
        named = select(workspaces, *workspaces.c["id", "name"]).where(workspaces.c.id.in_(keys))
        async with caller.read() as tx:
            names = {row.id: row.name for row in await tx.all(named)}
    return Usage(
        times=times,
        total=figures(added(list(totals.values()))),
        points=[figures(added(list(each.values()))) for each in steps],
        groups=[
            UsageGroup(
                key=key,
                label=names.get(key, key),
                total=figures(totals[key]),
                points=[figures(each.get(key, _NOTHING)) for each in steps],
            )
            for key in keys
        ],
        groups_left_out=len(totals) - len(keys),
    )
