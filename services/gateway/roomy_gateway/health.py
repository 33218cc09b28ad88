"""The probes on the public port. They take no credential and no place, so they answer under overload too."""

import asyncio

import sqlalchemy as sa
from fastapi import APIRouter

from roomy_gateway.deps import Public

PROBES = ("/healthz", "/readyz")


def probes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    check: asyncio.Task[object] | None = None

    @router.get("/healthz")
    async def alive() -> str:
        return "ok"

    @router.get("/readyz")
    async def ready(gateway: Public) -> str:
        """Only the database counts: without the other services, authors can still read and write."""
        nonlocal check
        # Callers share the query under way, so that however many there are, they hold one connection of the pool.
        if check is None or check.done():
            check = asyncio.create_task(gateway.db.peek(sa.text("SELECT 1")))
        await asyncio.shield(check)
        return "ok"

    return router
