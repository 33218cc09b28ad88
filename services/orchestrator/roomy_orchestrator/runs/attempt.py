"""Drives one attempt: runs the workflow, keeps the lease, obeys a stop, and ends the run."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial

from prometheus_client import Counter, Histogram

from roomy_core import events
from roomy_core.db import Row, patiently
from roomy_core.errors import RoomyError, Unavailable
from roomy_core.runs import Ending, Save, end_run
from roomy_core.tasks import finish
from roomy_orchestrator.runs import leases
from roomy_orchestrator.runs.leases import LeaseLost
from roomy_orchestrator.runs.run import Run, Workflow

log = logging.getLogger(__name__)

MOST_STALLS = 3

ENDED = Counter("roomy_runs_ended", "Runs ended by this orchestrator", ["kind", "status"])
DURATION = Histogram(
    "roomy_run_seconds", "Length of a run's last attempt", ["kind"], buckets=(1, 2, 5, 10, 30, 60, 300, 1800)
)


class Attempt:
    def __init__(self, run: Run, claimed: Row, workflow: Workflow) -> None:
        self.run = run
        self._claimed = claimed
        self._workflow = workflow
        self._wake = asyncio.Event()
        self._leaving = False
        self._began = time.monotonic()
        if claimed.price:
            # The row must say at once that text was shown, or deleting the conversation would refund it.
            run.on_first_text = self.recheck

    def recheck(self) -> None:
        """Reread the run's row now."""
        self._wake.set()

    def leave(self) -> None:
        """Hand the run to another orchestrator, without spending an attempt."""
        self._leaving = True
        self._wake.set()

    async def drive(self) -> None:
        run = self.run
        run.log.add(events.started(run.id, run.conversation_id or run.novel_id))
        try:
            await self._drive()
        except LeaseLost:
            log.info("run %s has ended or moved; attempt %d stops", run.id, run.attempt)
        except Exception:
            log.exception("run %s is left for a takeover", run.id)
        finally:
            run.log.close()
            run.on_stop = None  # It refers back to the run, and would keep its prompt until a full collection.

    async def _drive(self) -> None:
        if self._claimed.stop_requested:
            return await self._end("cancelled")
        if self._claimed.stalls > MOST_STALLS:
            detail = f"The work was interrupted {MOST_STALLS} times in a row. Try again."
            return await self._end("failed", error=RoomyError("too_many_attempts", detail))
        try:
            save = await self._work()
        except LeaseLost:
            raise
        except RoomyError as error:
            if isinstance(error, Unavailable) and self._claimed.stalls < MOST_STALLS:
                return await patiently(partial(self._hand_back, spent=True))
            return await self._end("failed", error=error)
        except Exception:
            log.exception("the workflow of run %s failed", self.run.id)
            return await self._end("failed", error=RoomyError("internal_error", "Roomy hit an unexpected error."))
        if save:
            await self._end("completed", save)
        elif self._leaving:
            await patiently(partial(self._hand_back, spent=False))
        else:
            await self._end("cancelled")

    async def _work(self) -> Save | None:
        """The workflow's outcome, or `None` if it was interrupted."""
        work = asyncio.ensure_future(self._workflow(self.run))
        work.add_done_callback(lambda _: self._wake.set())
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(self.run.services.settings.lease_seconds * 0.4):
                        await self._wake.wait()
                self._wake.clear()
                if work.done():
                    return work.result()
                if await self._renew_and_see_stop():
                    self._leaving = False
                    return None
                if self._leaving:
                    return None
        finally:
            await finish({work})

    async def _renew_and_see_stop(self) -> bool:
        try:
            async with self.run.services.db.write(self.run.workspace_id) as tx:
                return bool((await self.run.fence(tx)).stop_requested)
        except Unavailable:
            return False

    async def _hand_back(self, *, spent: bool) -> None:
        async with self.run.services.db.write(self.run.workspace_id) as tx:
            await leases.hand_back(tx, self.run.id, self.run.attempt, spent=spent)

    async def _end(self, status: Ending, save: Save | None = None, *, error: RoomyError | None = None) -> None:
        try:
            # If a commit succeeded unseen, the next one finds the run ended, and watchers read the row.
            await patiently(partial(self._commit, status, save, error))
        except LeaseLost:
            raise
        except Exception as cause:
            if not isinstance(cause, RoomyError) or cause.__cause__:
                log.exception("run %s could not be saved", self.run.id)
                detail = "The complete save was not confirmed, so nothing was recorded as an answer. Try again."
                cause = RoomyError("save_not_confirmed", detail)
            self.run.on_stop = None
            await patiently(partial(self._commit, "failed", None, cause))

    async def _commit(self, status: Ending, save: Save | None, error: RoomyError | None) -> None:
        run = self.run
        async with run.services.db.write(run.workspace_id) as tx:
            locked = await run.fence(tx)
            # A stop that the gateway has accepted wins, however late it came.
            if locked.stop_requested:
                status, save, error = "cancelled", run.on_stop, None
            result = await end_run(tx, locked, status, save=save, error=error)
        ENDED.labels(run.kind, status).inc()
        DURATION.labels(run.kind).observe(time.monotonic() - self._began)
        if error:
            log.warning("run %s failed: %s", run.id, error.code)
            return run.log.close(events.failed(error.code, error.detail))
        closing = [events.text_end(run.message_id)] if run.message_id else []
        run.log.close(*closing, events.finished(run.id, run.conversation_id or run.novel_id, status, result))
