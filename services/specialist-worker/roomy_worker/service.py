"""Wires the specialist worker."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from roomy_core.bus import Bus
from roomy_core.db import Database
from roomy_worker.settings import WorkerSettings


@asynccontextmanager
async def running(settings: WorkerSettings, db: Database, bus: Bus) -> AsyncIterator[None]:
    """Consumes jobs; leaving drains."""
    yield
