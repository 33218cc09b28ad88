"""Claims runs when nudged or by sweeping, up to this replica's capacity, and hands them back when it drains."""

import asyncio
import contextvars
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

from opentelemetry.trace import SpanKind, Tracer
from prometheus_client import Counter, Gauge

from roomy_core.bus import Notice
from roomy_core.db import Row, select
from roomy_core.errors import RoomyError, Unavailable
from roomy_core.runs import LOCKED, WHOLE_BOOK_KINDS, end_run
from roomy_core.tables.runs import runs
from roomy_core.tasks import finish, meanwhile
from roomy_core.telemetry import span
from roomy_orchestrator.runs import leases
from roomy_orchestrator.runs.attempt import ENDED, Attempt
from roomy_orchestrator.runs.run import Run, Services, Workflow

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 0.5
# A new run is left this long for the replica that keeps its book, which the gateway is about to nudge.
_NUDGE_SECONDS = 0.25
_HAND_BACK_SECONDS = 3

OWNED = Gauge("roomy_runs_owned", "Runs that this orchestrator is working on")
WAITING = Gauge("roomy_runs_waiting", "Runs that no orchestrator holds, as of the last sweep")
TAKEOVERS = Counter("roomy_run_takeovers", "Runs claimed after an earlier attempt")


class Scheduler:
    def __init__(self, services: Services, workflows: Mapping[str, Workflow], address: str, tracer: Tracer) -> None:
        self.attempts: dict[str, Attempt] = {}
        self._services = services
        self._workflows = workflows
        self._address = address
        self._tracer = tracer
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._draining = False

    @asynccontextmanager
    async def working(self) -> AsyncIterator[None]:
        try:
            async with meanwhile(self._sweep_for_ever()):
                yield
        finally:
            self._draining = True
            await self._drain()

    async def take(self, workspace_id: str, run_id: str, *, early: float = 0) -> None:
        """Returns once the run is claimed or found not to need it. The work goes on even if the caller gives up."""
        if run_id in self._tasks:
            return
        if not self._has_room():
            raise Unavailable("orchestrator_full", "This orchestrator takes no more runs now.")
        settled = asyncio.Event()
        # A fresh context, so that the run inherits neither the nudge's span nor its deadline.
        task = asyncio.create_task(self._own(workspace_id, run_id, early, settled), context=contextvars.Context())
        self._tasks[run_id] = task
        await settled.wait()

    def on_notice(self, notice: Notice) -> None:
        if attempt := self.attempts.get(notice.run_id):
            attempt.run.on_notice(notice)

    def _has_room(self) -> bool:
        return not self._draining and len(self._tasks) < self._services.settings.max_runs

    async def _own(self, workspace_id: str, run_id: str, early: float, settled: asyncio.Event) -> None:
        services = self._services
        try:
            async with services.db.write(workspace_id) as tx:
                claimed = await leases.claim(tx, run_id, self._address, services.settings.lease_seconds, early=early)
            settled.set()
            if claimed:
                await self._drive(claimed)
        except Unavailable:
            log.warning("run %s could not be claimed: the database is unavailable", run_id)
        finally:
            settled.set()
            del self._tasks[run_id]

    async def _drive(self, claimed: Row) -> None:
        workflow = self._workflows.get(claimed.kind)
        if workflow is None:
            # A kind from a newer release, during a rollout. The sweep of a newer replica takes it.
            async with self._services.db.write(claimed.workspace_id) as tx:
                return await leases.hand_back(tx, claimed.id, claimed.attempt, spent=False)
        attempt = self.attempts[claimed.id] = Attempt(Run(self._services, claimed), claimed, workflow)
        TAKEOVERS.inc(claimed.attempt > 1)
        attributes = {"roomy.run.id": claimed.id, "roomy.run.attempt": claimed.attempt}
        try:
            with (
                OWNED.track_inprogress(),
                span(
                    self._tracer,
                    f"run {claimed.kind}",
                    parent=claimed.traceparent,
                    kind=SpanKind.CONSUMER,
                    attributes=attributes,
                ),
            ):
                await attempt.drive()
        finally:
            del self.attempts[claimed.id]

    async def _sweep_for_ever(self) -> None:
        settings = self._services.settings
        early = settings.lease_seconds if settings.solo else 0
        while True:
            try:
                await self._sweep(early)
                early = 0
            except Unavailable:
                log.warning("the sweep found the database unavailable")
            except Exception:
                log.exception("the sweep failed")
            await asyncio.sleep(_SWEEP_SECONDS)

    async def _sweep(self, early: float) -> None:
        due = await leases.due(self._services.db, early=early)
        WAITING.set(len(due))
        for row in due:
            if row.attempt == 0 and row.waited > self._services.settings.queue_seconds:
                await self._expire(row)
            elif (row.attempt or row.waited > _NUDGE_SECONDS) and row.kind in self._workflows and self._has_room():
                await self.take(row.workspace_id, row.id, early=early)

    async def _expire(self, row: Row) -> None:
        still_queued = select(runs, *LOCKED).filter_by(id=row.id, status="queued", attempt=0)
        async with self._services.db.write(row.workspace_id) as tx:
            if locked := await tx.first(still_queued.with_for_update(skip_locked=True)):
                error = RoomyError("queued_too_long", "Roomy was too busy to start this in time. Try again.")
                await end_run(tx, locked, "failed", error=error)
                ENDED.labels(row.kind, "failed").inc()

    async def _drain(self) -> None:
        """Short runs get the drain time to finish, so that their authors notice nothing."""
        for attempt in self.attempts.values():
            if attempt.run.kind in WHOLE_BOOK_KINDS:
                attempt.leave()
        if self._tasks:
            await asyncio.wait(self._tasks.values(), timeout=self._services.settings.drain_seconds)
        for attempt in self.attempts.values():
            attempt.leave()
        await finish(list(self._tasks.values()), _HAND_BACK_SECONDS)
