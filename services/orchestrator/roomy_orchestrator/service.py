"""Wires the orchestrator."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from roomy_core import rpc
from roomy_core.bus import Bus
from roomy_core.db import Database
from roomy_orchestrator.settings import OrchestratorSettings


@asynccontextmanager
async def running(settings: OrchestratorSettings, db: Database, bus: Bus) -> AsyncIterator[int]:
    """Yields the gRPC port once it answers; leaving drains."""
    server = rpc.Server(settings)
    async with server.serving():
        yield server.port
