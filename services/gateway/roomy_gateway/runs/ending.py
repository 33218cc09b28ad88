"""Ending runs from outside: a stop, or the deletion of what they belong to."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from sqlalchemy import ColumnElement

from roomy_core.db import Row, Tx, select, update
from roomy_core.runs import LOCKED, end_run
from roomy_core.tables.accounts import workspaces
from roomy_core.tables.runs import OPEN, runs
from roomy_gateway.deps import Principal


async def lock_workspace(tx: Tx) -> None:
    """Take it before any other lock, and before counting rows against a limit."""
    await tx.run(update(workspaces).filter_by(id=tx.workspace_id).values(rate_clock=workspaces.c.rate_clock))


@asynccontextmanager
async def ending_runs(caller: Principal, *which: ColumnElement[bool]) -> AsyncIterator[Tx]:
    """A transaction in which those runs have been cancelled and no new one can start. Their owners are told after."""
    async with caller.write() as tx:
        await lock_workspace(tx)
        ending = await tx.all(select(runs, *LOCKED, runs.c.owner).where(OPEN, *which).with_for_update())
        for locked in ending:
            await end_run(tx, locked, "cancelled")
        yield tx
    await _tell_owners(caller, ending)


async def stop(caller: Principal, run_id: str) -> None:
    """A running run is only flagged, because its owner holds the text that must be kept."""
    flag = update(runs).where(OPEN).filter_by(id=run_id).values(stop_requested=True)
    async with caller.write() as tx:
        locked = await tx.first(flag.returning(*LOCKED, runs.c.owner, runs.c.status))
        if locked is None:
            await tx.get(runs, run_id, runs.c.id)
            return
        if locked.status == "queued":
            await end_run(tx, locked, "cancelled")
    await _tell_owners(caller, [locked])


async def _tell_owners(caller: Principal, rows: Iterable[Row]) -> None:
    recheck = caller.gateway.orchestrators.recheck
    await asyncio.gather(*(recheck(row.owner, caller.workspace_id, row.id) for row in rows if row.owner))
