"""Who owns a run. Every statement here that an owner sends is fenced by its attempt and by the run's status."""

from collections.abc import Sequence

from sqlalchemy import bindparam, case

from roomy_core.db import NOW, Database, Row, Tx, select, update
from roomy_core.runs import LOCKED
from roomy_core.tables.runs import OPEN, open_runs, runs


class LeaseLost(Exception):
    """Another attempt has the run, or it has ended. This one must write nothing more."""


_THIS = runs.c.id == bindparam("run")
_MINE = (_THIS, runs.c.attempt == bindparam("mine"), runs.c.status == "running")
_EXPIRED = runs.c.lease_until <= NOW + bindparam("early")
# SKIP LOCKED: a paused owner may hold the row, and must not hold up the sweep.
_CLAIMABLE = select(runs, runs.c.id).where(_THIS, OPEN, _EXPIRED).with_for_update(skip_locked=True).correlate(None)
_CLAIM = (
    update(runs)
    .where(_THIS, runs.c.id == _CLAIMABLE.scalar_subquery())
    .values(
        status="running",
        attempt=runs.c.attempt + 1,
        stalls=runs.c.stalls + 1,
        owner=bindparam("address"),
        lease_until=NOW + bindparam("seconds"),
    )
    .returning(
        runs.c.workspace_id,
        runs.c.id,
        runs.c.kind,
        runs.c.novel_id,
        runs.c.conversation_id,
        runs.c.attempt,
        runs.c.stalls,
        runs.c.stop_requested,
        runs.c.has_checkpoints,
        runs.c.allowed_providers,
        runs.c.traceparent,
        runs.c.created_at,
        runs.c.price,
        runs.c.input,
    )
)
_FENCE = update(runs).where(*_MINE).values(lease_until=NOW + bindparam("seconds")).returning(*LOCKED)
_HAND_BACK = update(runs).where(*_MINE).values(status="queued", owner=None, lease_until=NOW + bindparam("pause"))
_ONE_STALL_FEWER = case((runs.c.stalls > 0, runs.c.stalls - 1), else_=0)
_DUE = (
    select(open_runs, open_runs, (NOW - open_runs.c.lease_until).label("waited"))
    .where(open_runs.c.lease_until <= NOW + bindparam("early"))
    .order_by(open_runs.c.lease_until)
    .limit(1000)
)


async def due(db: Database, *, early: float = 0) -> Sequence[Row]:
    """Runs that are queued, or whose lease ends within `early` seconds, longest waiting first."""
    return await db.peek(_DUE, early=early)


async def claim(tx: Tx, run_id: str, address: str, seconds: float, *, early: float = 0) -> Row | None:
    return await tx.first(_CLAIM, run=run_id, address=address, seconds=seconds, early=early)


async def fence(tx: Tx, run_id: str, attempt: int, seconds: float, **changes: object) -> Row:
    """Begins each of an owner's transactions: locks the row, renews the lease, and returns `LOCKED`."""
    row = await tx.first(_FENCE, run=run_id, mine=attempt, seconds=seconds, **changes)
    if row is None:
        raise LeaseLost
    return row


async def hand_back(tx: Tx, run_id: str, attempt: int, *, spent: bool) -> None:
    """Queue the run again. An attempt that is `spent` counts towards the limit, and the next one waits a little."""
    statement = _HAND_BACK if spent else _HAND_BACK.values(stalls=_ONE_STALL_FEWER)
    await tx.run(statement, run=run_id, mine=attempt, pause=float(spent))
