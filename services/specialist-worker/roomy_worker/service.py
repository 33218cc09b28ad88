"""Wires the specialist worker."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from roomy_core.bus import Bus, Lane
from roomy_core.db import Database
from roomy_core.llm import RouterClient
from roomy_core.telemetry import tracing
from roomy_worker.jobs import Worker
from roomy_worker.settings import WorkerSettings


@asynccontextmanager
async def running(settings: WorkerSettings, db: Database, bus: Bus) -> AsyncIterator[None]:
    """Consumes jobs; leaving drains."""
    async with AsyncExitStack() as stack:
        tracer = stack.enter_context(tracing("specialist-worker")).get_tracer("roomy")
        router = RouterClient(settings)
        stack.push_async_callback(router.close)
        checker = None
        if settings.search:
            # Imported only now, because most workers never need an HTTP client.
            from roomy_worker.fact_checker.checker import FactChecker

            checker = FactChecker(settings)
            stack.push_async_callback(checker.close)
        worker = Worker(db, bus, router, tracer, checker)
        slots: dict[Lane, int] = {"chat": settings.chat_slots, "book": settings.book_slots}
        await stack.enter_async_context(bus.consume(worker.handle, slots, settings.drain_seconds))
        yield
