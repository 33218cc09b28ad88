"""Wires the router."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from roomy_core import rpc
from roomy_core.db import Database
from roomy_router.settings import RouterSettings


@asynccontextmanager
async def running(settings: RouterSettings, db: Database) -> AsyncIterator[int]:
    """Yields the gRPC port once it answers; leaving drains."""
    server = rpc.Server(settings)
    async with server.serving():
        yield server.port
