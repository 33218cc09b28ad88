"""Handing model calls to the workers. The rows are the truth; the queue and its notices only make things quick."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import bindparam

from roomy_core.bus import JobMessage, Lane
from roomy_core.db import NOW, Row, Tx, select, update
from roomy_core.errors import Unavailable
from roomy_core.ids import new_id
from roomy_core.jobs import JobRequest, JobResult, SharedContext, context_name
from roomy_core.tables.runs import jobs
from roomy_core.telemetry import traceparent
from roomy_orchestrator.runs.run import Run

OnResult = Callable[[Tx, int, JobResult], Awaitable[None]]

_TICK_SECONDS = 2
_WORKER_ATTEMPTS = 3


@dataclass(frozen=True)
class _Patience:
    republish_seconds: float
    start_seconds: float
    outlasts_the_broker: bool


# An author is waiting for chat. A whole-book job may queue behind other books for hours.
_PATIENCE: dict[Lane, _Patience] = {"chat": _Patience(8, 30, False), "book": _Patience(300, 6 * 3600, True)}

_BATCH = (jobs.c.run_id == bindparam("run"), jobs.c.batch == bindparam("of"))
_PLANNED = select(jobs, jobs.c.position, jobs.c.taken, jobs.c.result).where(*_BATCH)
# Jobs leave in order, so those outstanding come first and the next to send follow them.
_FRONT = (
    select(jobs, *jobs.c["id", "position", "status", "attempt", "lease_until", "deadline", "result"], NOW.label("now"))
    .where(*_BATCH, ~jobs.c.taken)
    .order_by(jobs.c.position)
    .limit(bindparam("most"))
    .with_for_update(of=jobs)
)
_PUBLISH_AGAIN = update(jobs).where(*_BATCH, jobs.c.status == "queued").values(lease_until=0)
_CHANGE = update(jobs).where(jobs.c.id == bindparam("job"))


async def plan(run: Run, tx: Tx, batch: str, requests: Sequence[JobRequest], context: SharedContext) -> None:
    """Store a batch, in a transaction from `run.write`. `run.remember` in the same one tells later attempts of it."""
    await run.remember(tx, context_name(batch), context.model_dump())
    rows = (
        {"id": new_id(), "run_id": run.id, "batch": batch, "position": position, "request": request.model_dump()}
        for position, request in enumerate(requests)
    )
    await tx.add(jobs, *rows)


async def gather(
    run: Run,
    batch: str,
    lane: Lane,
    *,
    on_result: OnResult | None = None,
    on_sent: Callable[[int], None] = lambda position: None,
    on_ended: Callable[[int, JobResult], None] = lambda position, result: None,
) -> list[JobResult]:
    """Have the workers do a planned batch, and return its results in the planned order.

    `on_result` runs exactly once per job over all attempts, in an owner's transaction. `on_sent` and `on_ended`
    are for events: every attempt calls them once per job.
    """
    settings = run.services.settings
    cap = settings.specialists_at_once if lane == "chat" else settings.book_jobs_at_once
    if run.attempt > 1:
        # The earlier owner may have died before publishing these, or taken the queue with it.
        async with run.services.db.write(run.workspace_id) as tx:
            await run.fence(tx)
            await tx.run(_PUBLISH_AGAIN, run=run.id, of=batch)
    async with run.read() as tx:
        planned = await tx.all(_PLANNED, run=run.id, of=batch)
    ended = {row.position: JobResult(**row.result) for row in planned if row.taken}
    results: dict[int, JobResult] = {}
    announced: set[int] = set()
    outstanding: list[Row] = []
    to_publish: list[Row] = []
    while True:
        for position in sorted({*ended, *(row.position for row in outstanding)} - announced):
            announced.add(position)
            on_sent(position)
        for position, result in ended.items():
            results[position] = result
            on_ended(position, result)
        if lane == "book" and (ended or not outstanding):
            run.progress(len(results), len(planned))
        if len(results) == len(planned):
            return [results[position] for position in range(len(planned))]
        await asyncio.gather(*(_publish(run, lane, row) for row in to_publish))
        if outstanding:
            with suppress(TimeoutError):
                async with asyncio.timeout(_TICK_SECONDS):
                    await run.job_ended.wait()
        run.job_ended.clear()
        ended, outstanding, to_publish = await _advance(run, batch, _PATIENCE[lane], cap, on_result)


async def _advance(
    run: Run, batch: str, patience: _Patience, cap: int, on_result: OnResult | None
) -> tuple[dict[int, JobResult], list[Row], list[Row]]:
    """Take the results that have arrived and queue what the cap allows: (ended, outstanding, to publish)."""
    ended: dict[int, JobResult] = {}
    outstanding: list[Row] = []
    to_publish: list[Row] = []
    async with run.services.db.write(run.workspace_id) as tx:
        await run.fence(tx)
        taken, queued = [], []
        for row in await tx.all(_FRONT, run=run.id, of=batch, most=2 * cap):
            if result := _result(row):
                ended[row.position] = result
                taken.append({"job": row.id, "taken": True, "status": result.status, "result": result.model_dump()})
                if on_result:
                    await on_result(tx, row.position, result)
            elif row.status != "waiting" or len(outstanding) < cap:
                outstanding.append(row)
                if row.lease_until <= row.now:
                    to_publish.append(row)
                    lease_until = row.now + patience.republish_seconds
                    deadline = _deadline(row, patience)
                    queued.append({"job": row.id, "status": "queued", "lease_until": lease_until, "deadline": deadline})
        await tx.run_many(_CHANGE, taken)
        await tx.run_many(_CHANGE, queued)
    run.has_progressed |= bool(ended)
    return ended, outstanding, to_publish


def _result(row: Row) -> JobResult | None:
    if row.result is not None:
        return JobResult(**row.result)
    if row.status == "queued" and row.deadline <= row.now:
        return JobResult(error="no_worker")
    if row.status == "running" and row.lease_until <= row.now and row.attempt >= _WORKER_ATTEMPTS:
        return JobResult(error="worker_lost")
    return None


def _deadline(row: Row, patience: _Patience) -> float:
    return float(row.deadline if row.status == "queued" else row.now + patience.start_seconds)


async def _publish(run: Run, lane: Lane, row: Row) -> None:
    patience = _PATIENCE[lane]
    message = JobMessage(
        workspace_id=run.workspace_id,
        run_id=run.id,
        job_id=row.id,
        deadline=_deadline(row, patience),
        reply_to=run.services.inbox,
        traceparent=traceparent(),
    )
    try:
        await run.services.bus.publish(lane, message)
    except Unavailable:
        # The next reading of the rows then publishes it again, or gives it up.
        lapsed = {"lease_until" if patience.outlasts_the_broker else "deadline": 0}
        async with run.services.db.write(run.workspace_id) as tx:
            await run.fence(tx)
            await tx.run(_CHANGE.where(jobs.c.status == "queued"), job=row.id, **lapsed)
        if not patience.outlasts_the_broker:
            run.job_ended.set()
