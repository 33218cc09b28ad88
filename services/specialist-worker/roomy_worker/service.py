"""Wires the specialist worker."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from roomy_core.bus import Bus
from roomy_core.db import Database
from roomy_core.llm import RouterClient
from roomy_core.telemetry import tracing
from roomy_worker.consult import consult
from roomy_worker.jobs import Worker
from roomy_worker.settings import WorkerSettings


@asynccontextmanager
async def running(settings: WorkerSettings, db: Database, bus: Bus) -> AsyncIterator[None]:
    """Consumes jobs; leaving drains."""
    router = RouterClient(settings)
    try:
        with tracing("specialist-worker") as provider:
            worker = Worker(db, bus, router, provider.get_tracer("roomy"), consult)
            async with bus.consume(
                worker.handle, {"chat": settings.chat_slots, "book": settings.book_slots}, settings.drain_seconds
            ):
                yield
    finally:
        await router.close()
