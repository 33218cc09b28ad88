"""Stores every attempt. One task writes them, so a caller's cancellation cannot lose a record."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from roomy_core.db import Database
from roomy_core.errors import Unavailable
from roomy_core.tables.calls import llm_calls
from roomy_core.tasks import meanwhile
from roomy_router.calls import metrics, prices
from roomy_router.calls.attempt import Attempt

log = logging.getLogger(__name__)

_LONGEST_WAIT = 2.0
_RETRY_SECONDS = 1.0
_MOST_UNSAVED = 50_000

Record = dict[str, object]


class Records:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._new: list[Attempt] = []
        self._unsaved: defaultdict[str, list[Record]] = defaultdict(list)
        self._work = asyncio.Event()
        self._caught_up = asyncio.Event()
        self._caught_up.set()
        self._lagging = False

    def add(self, attempt: Attempt) -> None:
        if not self._new:
            self._caught_up = asyncio.Event()
        self._new.append(attempt)
        self._work.set()

    async def saved(self) -> None:
        """Briefly waits for what has been added. A database in trouble delays no answer."""
        if not self._lagging:
            try:
                async with asyncio.timeout(_LONGEST_WAIT):
                    await self._caught_up.wait()
            except TimeoutError:
                self._lagging = True

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[None]:
        async with meanwhile(self._write_for_ever()):
            try:
                yield
            finally:
                # Calls that the server has just cancelled add their records as they unwind.
                await asyncio.sleep(0.01)
                self._lagging = False
                await self.saved()

    async def _write_for_ever(self) -> None:
        while True:
            await self._work.wait()
            self._work.clear()
            batch, self._new, caught_up = self._new, [], self._caught_up
            try:
                await self._price(batch)
                for workspace_id in list(self._unsaved):
                    await self._write(workspace_id, self._unsaved[workspace_id])
                    del self._unsaved[workspace_id]
                self._lagging = False
            except Exception as error:
                log.warning("Call records are waiting for the database: %s", type(error).__name__)
                self._lagging = True
                self._work.set()
            caught_up.set()
            if self._lagging:
                await asyncio.sleep(_RETRY_SECONDS)

    async def _price(self, batch: list[Attempt]) -> None:
        def costs() -> list[float | None]:
            return [prices.cost(a.choice.target, a.usage, a.started_at) if a.usage.input else None for a in batch]

        slow = any(prices.needs_price_list(attempt.choice.target) for attempt in batch)
        room = _MOST_UNSAVED - sum(map(len, self._unsaved.values()))
        for attempt, cost in zip(batch, await asyncio.to_thread(costs) if slow else costs(), strict=True):
            metrics.observe(attempt, cost)
            if (room := room - 1) < 0:
                metrics.RECORDS_LOST.inc()
            elif attempt.purpose.workspace_id:
                self._unsaved[attempt.purpose.workspace_id].append(_record(attempt, cost))

    async def _write(self, workspace_id: str, records: list[Record]) -> None:
        try:
            async with self._db.write(workspace_id) as tx:
                await tx.add(llm_calls, *records)
        except Unavailable:
            raise
        except Exception as error:
            # The workspace was erased, or an unconfirmed commit had stored some of these after all.
            if len(records) > 1:
                for record in records:
                    await self._write(workspace_id, [record])
            else:
                metrics.RECORDS_LOST.inc()
                log.warning("A call record was not stored: %s", type(error).__name__)


def _record(attempt: Attempt, cost: float | None) -> Record:
    purpose, target = attempt.purpose, attempt.choice.target
    return {
        "id": attempt.id,
        "call_id": purpose.call_id,
        "run_id": purpose.run_id or None,
        "scope": purpose.scope,
        "name": purpose.name,
        "role": purpose.role,
        "provider": target.provider.name,
        "model": target.model,
        "status": attempt.status,
        "fallback": attempt.choice.fallback,
        "error_code": attempt.error_code,
        "input_tokens": attempt.usage.input,
        "output_tokens": attempt.usage.output,
        "cached_tokens": attempt.usage.cache_read,
        "estimated": attempt.estimated,
        "cost_usd": cost,
        "first_text_ms": attempt.first_text_ms,
        "latency_ms": attempt.latency_ms,
        "started_at": attempt.started_at,
    }
