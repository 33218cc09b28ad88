"""All four services in one process, with real gRPC between them."""

import secrets
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from roomy_core.bus import Bus
from roomy_core.db import Database
from roomy_gateway import service as gateway
from roomy_gateway.portable.durability import Durability
from roomy_gateway.settings import GatewaySettings
from roomy_orchestrator import service as orchestrator
from roomy_orchestrator.settings import OrchestratorSettings
from roomy_router import service as router
from roomy_router.settings import RouterSettings
from roomy_worker import service as worker
from roomy_worker.settings import WorkerSettings


@asynccontextmanager
async def together(
    db: Database, bus: Bus, *, port: int = 0, durability: Durability | None = None, **settings: Any
) -> AsyncIterator[str]:
    """Yields the gateway's URL. Each service takes from `settings` what it knows, and the rest from the environment."""
    given: dict[str, Any] = {"service_token": secrets.token_urlsafe(), "host": "127.0.0.1", "port": 0}
    given |= {"drain_seconds": 0} | settings
    async with AsyncExitStack() as stack:
        start = stack.enter_async_context
        given["router_address"] = f"127.0.0.1:{await start(router.running(RouterSettings(**given), db))}"
        await start(worker.running(WorkerSettings(**given), db, bus))
        bound = await start(orchestrator.running(OrchestratorSettings(**given), db, bus))
        given |= {"orchestrator_address": f"127.0.0.1:{bound}", "port": port}
        yield f"http://127.0.0.1:{await start(gateway.running(GatewaySettings(**given), db, durability))}"
