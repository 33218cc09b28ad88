"""The queue between orchestrators and workers. Messages carry ids and only make things quick: rows hold the truth."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from roomy_core.tasks import finish

log = logging.getLogger(__name__)

Lane = Literal["chat", "book"]
"""Whole-book work has its own queue and its own worker slots, so that it cannot starve chat."""


class JobMessage(BaseModel):
    workspace_id: str
    run_id: str
    job_id: str
    deadline: float
    reply_to: str
    traceparent: str


class Notice(BaseModel):
    """From a worker to a run's owner: a job has ended, or there are entries for the panel."""

    run_id: str
    job_id: str
    ended: bool = False
    calls: list[dict[str, Any]] = []


JobHandler = Callable[[JobMessage], Awaitable[None]]


class Bus(Protocol):
    async def publish(self, lane: Lane, job: JobMessage) -> None:
        """Raises `Unavailable` unless the queue has confirmed the job."""

    def consume(
        self, handler: JobHandler, slots: Mapping[Lane, int], drain: float
    ) -> AbstractAsyncContextManager[None]:
        """Handles at most a lane's `slots` jobs at once, acknowledging each when its handler returns.

        On leaving, takes no more and gives those in hand `drain` seconds.
        """

    async def notify(self, inbox: str, notice: Notice) -> None:
        """Never raises: a lost notice costs only time."""

    def listen(self, inbox: str, handler: Callable[[Notice], None]) -> AbstractAsyncContextManager[None]: ...

    async def close(self) -> None: ...


class LocalBus:
    """The queue of `roomy up`, inside its one process."""

    def __init__(self) -> None:
        self._lanes: defaultdict[Lane, asyncio.Queue[JobMessage]] = defaultdict(asyncio.Queue)
        self._inboxes: dict[str, Callable[[Notice], None]] = {}

    async def publish(self, lane: Lane, job: JobMessage) -> None:
        self._lanes[lane].put_nowait(job)

    @asynccontextmanager
    async def consume(self, handler: JobHandler, slots: Mapping[Lane, int], drain: float) -> AsyncIterator[None]:
        in_hand: set[asyncio.Task[None]] = set()

        async def handle(job: JobMessage) -> None:
            try:
                await handler(job)
            except Exception:
                log.exception("job %s failed; its run's owner will publish it again", job.job_id)

        async def slot(lane: Lane) -> None:
            while True:
                task = asyncio.create_task(handle(await self._lanes[lane].get()))
                in_hand.add(task)
                task.add_done_callback(in_hand.discard)
                await asyncio.wait([task])

        takers = {asyncio.create_task(slot(lane)) for lane, count in slots.items() for _ in range(count)}
        try:
            yield
        finally:
            await finish(takers)
            await finish(in_hand, drain)

    async def notify(self, inbox: str, notice: Notice) -> None:
        if handler := self._inboxes.get(inbox):
            handler(notice)

    @asynccontextmanager
    async def listen(self, inbox: str, handler: Callable[[Notice], None]) -> AsyncIterator[None]:
        self._inboxes[inbox] = handler
        try:
            yield
        finally:
            del self._inboxes[inbox]

    async def close(self) -> None:
        self._lanes.clear()
