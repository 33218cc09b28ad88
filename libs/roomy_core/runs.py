"""The one way that a run ends, whoever ends it."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Literal

from sqlalchemy import bindparam

from roomy_core import ledger
from roomy_core.db import Row, Tx, delete, update
from roomy_core.errors import RoomyError
from roomy_core.tables.runs import checkpoints, jobs, runs
from roomy_core.tables.schema import now

Ending = Literal["completed", "failed", "cancelled"]
Save = Callable[[Tx], Awaitable[Mapping[str, Any] | None]]
"""Writes a run's outcome in the transaction that ends it, and returns the run's public `result`."""

LEASE_SECONDS = 10.0
WHOLE_BOOK_KINDS = frozenset({"extraction", "review"})
"""These run one at a time per novel, and are handed over at once when their owner drains."""

LOCKED = (runs.c.id, runs.c.price, runs.c.output_shown, runs.c.has_checkpoints, runs.c.stop_requested)
"""What `end_run` needs to know. Select it with the statement that locks the open run's row."""

_END = update(runs).where(runs.c.id == bindparam("run"))


async def end_run(
    tx: Tx, locked: Row, status: Ending, *, save: Save | None = None, error: RoomyError | None = None
) -> Mapping[str, Any] | None:
    """The caller has locked the run's row in this transaction, and has seen that the run is open."""
    result = await save(tx) if save else None
    await tx.run(
        _END,
        run=locked.id,
        status=status,
        result=result,
        error_code=error and error.code,
        error_detail=error and error.detail,
        ended_at=now(),
    )
    if locked.has_checkpoints:
        for table in (jobs, checkpoints):
            await tx.run(delete(table).where(table.c.run_id == locked.id))
    if locked.price:
        await ledger.settle(
            tx, locked.id, charge=status == "completed" or (status == "cancelled" and locked.output_shown)
        )
    return result
