"""Cost, latency and fallback rate over time."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query

from roomy_core.db import select
from roomy_core.tables.accounts import workspaces
from roomy_core.tables.schema import now
from roomy_gateway.deps import Operator
from roomy_gateway.operator.tallies import Dimension, Period, Sums, Tally, added, by_key, spans, tallies
from roomy_gateway.shapes import Reply

router = APIRouter()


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


def figures(sums: Sums) -> Figures:
    tally = Tally(*sums)
    means = {
        "cost_usd": tally.cost_usd if tally.priced or not tally.unpriced else None,
        "latency_ms": round(tally.latency_ms / tally.answers) if tally.answers else None,
        "first_text_ms": round(tally.first_text_ms / tally.first_texts) if tally.first_texts else None,
        "fallback_rate": tally.fallbacks / tally.answers if tally.answers else None,
    }
    return Figures.model_validate(tally._asdict() | means)


def _dearest_first(item: tuple[str, Sums]) -> tuple[float, int, str]:
    tally = Tally(*item[1])
    return -tally.cost_usd, -tally.attempts, item[0]


@router.get("/usage")
async def get_usage(
    caller: Operator,
    by: Dimension = "scope",
    period: Period = "week",
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
) -> Usage:
    """Every attempt in the installation, by the hour for a day and by the day for longer."""
    moment = now()
    shown = spans(period, moment)
    steps = await tallies(caller.gateway.db, by, shown, moment)
    totals = by_key(steps)
    keys = [key for key, _ in sorted(totals.items(), key=_dearest_first)[:limit]]
    names = {}
    if by == "workspace":
        named = select(workspaces, *workspaces.c["id", "name"]).where(workspaces.c.id.in_(keys))
        async with caller.read() as tx:
            names = {row.id: row.name for row in await tx.all(named)}
    return Usage(
        times=[span.start for span in shown],
        total=figures(added(totals.values())),
        points=[figures(added(each.values())) for each in steps],
        groups=[
            UsageGroup(
                key=key,
                label=names.get(key, key),
                total=figures(totals[key]),
                points=[figures(each.get(key, [])) for each in steps],
            )
            for key in keys
        ],
        groups_left_out=len(totals) - len(keys),
    )
