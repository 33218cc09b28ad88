"""A job's life in a worker: lease the row, call the router, store the result, tell the owner."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from opentelemetry.trace import SpanKind, Tracer
from prometheus_client import Counter
from sqlalchemy import bindparam

from roomy_core.bus import Bus, JobMessage, Notice
from roomy_core.db import NOW, Database, Row, patiently, select, update
from roomy_core.errors import RoomyError, Unavailable
from roomy_core.jobs import JobRequest, JobResult, SharedContext, context_name
from roomy_core.llm import Call, GenerateFrame, Origin, Result, RouterClient, panel_entry
from roomy_core.runs import LEASE_SECONDS
from roomy_core.tables.runs import checkpoints, jobs, runs
from roomy_core.tasks import finish
from roomy_core.telemetry import span
from roomy_worker.consult import consult

if TYPE_CHECKING:
    from roomy_worker.fact_checker.checker import FactChecker

log = logging.getLogger(__name__)

# Renewing is also how a worker learns that the run was stopped, so it is done well within the lease.
_RENEW_SECONDS = 2

DONE = Counter("roomy_jobs_done", "Jobs whose result this worker stored", ["name", "status"])

_THIS = jobs.c.id == bindparam("job")
_CLAIM = (
    update(jobs)
    .where(_THIS, (jobs.c.status == "queued") | ((jobs.c.status == "running") & (jobs.c.lease_until <= NOW)))
    .values(status="running", attempt=jobs.c.attempt + 1, lease_until=NOW + LEASE_SECONDS)
    .returning(jobs.c.attempt, jobs.c.batch, jobs.c.request)
)
_CONTEXT = (
    select(checkpoints, checkpoints.c.value, runs.c.allowed_providers)
    .join(runs)
    .where(checkpoints.c.run_id == bindparam("run"), checkpoints.c.name == bindparam("named"))
)
# A job that its owner has queued again is still ours until another worker claims it.
_IF_MINE = (
    update(jobs)
    .where(_THIS, jobs.c.attempt == bindparam("mine"), jobs.c.result.is_(None))
    .values(lease_until=NOW + bindparam("seconds"))
)


@dataclass(frozen=True)
class Worker:
    db: Database
    bus: Bus
    router: RouterClient
    tracer: Tracer
    checker: "FactChecker | None"

    async def handle(self, job: JobMessage) -> None:
        """Does nothing for a job that is finished, held by another worker, or gone with its run."""
        claim = await patiently(partial(self._claim, job))
        if claim is None:
            return
        claimed, shared = claim
        request = JobRequest(**claimed.request)
        attributes = {"roomy.run.id": job.run_id, "roomy.role": request.role, "messaging.operation.type": "process"}
        with span(
            self.tracer, f"job {request.name}", parent=job.traceparent, kind=SpanKind.CONSUMER, attributes=attributes
        ):
            panel = _Panel(self.bus, job)
            origin = Origin(job.workspace_id, job.run_id, shared.allowed_providers)
            work = asyncio.create_task(self._work(request, SharedContext(**shared.value), origin, panel))
            try:
                result = await self._hold(job, claimed.attempt, work)
            except asyncio.CancelledError:
                # Draining: let the owner publish it again without waiting for the lease.
                with suppress(Unavailable):
                    await self._change(job, claimed.attempt, seconds=0)
                raise
            if result is None:
                return
            if await patiently(
                partial(self._change, job, claimed.attempt, status=result.status, result=result.model_dump())
            ):
                DONE.labels(request.name, result.status).inc()
                await panel.end()

    async def _claim(self, job: JobMessage) -> tuple[Row, Row] | None:
        async with self.db.write(job.workspace_id) as tx:
            claimed = await tx.first(_CLAIM, job=job.job_id)
            if claimed is None:
                return None
            (shared,) = await tx.all(_CONTEXT, run=job.run_id, named=context_name(claimed.batch))
        return claimed, shared

    async def _work(self, request: JobRequest, context: SharedContext, origin: Origin, panel: "_Panel") -> JobResult:
        async def generate(call: Call) -> Result:
            return await self.router.generate(call, origin, panel.on_frame)

        # A workspace that limits who sees its text has not agreed to a search service, unless it lists that too.
        checker, allowed = self.checker, origin.allowed_providers
        if checker and allowed is not None and checker.name not in allowed:
            checker = None
        try:
            return await consult(request, context, generate, checker)
        except RoomyError as error:
            return JobResult(error=error.code)
        except Exception:
            log.exception("a %s job of run %s failed", request.name, origin.run_id)
            return JobResult(error="internal_error")

    async def _hold(self, job: JobMessage, attempt: int, work: asyncio.Task[JobResult]) -> JobResult | None:
        """Keep the lease while the work goes on. If it is lost, cancel the work."""
        try:
            while not (await asyncio.wait([work], timeout=_RENEW_SECONDS))[0]:
                with suppress(Unavailable):
                    if not await self._change(job, attempt, status="running"):
                        return None
            return work.result()
        finally:
            await finish({work})

    async def _change(self, job: JobMessage, attempt: int, seconds: float = LEASE_SECONDS, **values: object) -> bool:
        """Whether the job was still ours."""
        async with self.db.write(job.workspace_id) as tx:
            return bool(await tx.run(_IF_MINE, job=job.job_id, mine=attempt, seconds=seconds, **values))


class _Panel:
    """Passes the router's panel frames to the run's owner. The last ones travel with the news of the result."""

    def __init__(self, bus: Bus, job: JobMessage) -> None:
        self._bus = bus
        self._job = job
        self._entries: list[dict[str, Any]] = []
        self._sending: set[asyncio.Task[None]] = set()

    def on_frame(self, frame: GenerateFrame) -> None:
        self._entries += map(panel_entry, frame.attempts)
        if any(attempt.status == "running" for attempt in frame.attempts) and not frame.HasField("result"):
            self._sending.add(asyncio.create_task(self._bus.notify(self._job.reply_to, self._notice(ended=False))))

    async def end(self) -> None:
        await asyncio.gather(*self._sending)
        await self._bus.notify(self._job.reply_to, self._notice(ended=True))

    def _notice(self, *, ended: bool) -> Notice:
        entries, self._entries = self._entries, []
        return Notice(run_id=self._job.run_id, job_id=self._job.job_id, ended=ended, calls=entries)
