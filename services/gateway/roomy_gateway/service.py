"""Wires the gateway."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager

import uvicorn

from roomy_core.db import Database
from roomy_core.rpc import Peer
from roomy_core.telemetry import tracing
from roomy_gateway.accounts.bootstrap import follow_bootstrap_token
from roomy_gateway.app import create_app
from roomy_gateway.chores import doing_chores
from roomy_gateway.deps import Gateway
from roomy_gateway.portable.durability import Durability
from roomy_gateway.runs.orchestrators import Orchestrators
from roomy_gateway.settings import GatewaySettings


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to the process, which may hold other services too."""
        yield


@asynccontextmanager
async def running(settings: GatewaySettings, db: Database, durability: Durability | None = None) -> AsyncIterator[int]:
    """Yields the HTTP port once it listens; leaving drains."""
    await follow_bootstrap_token(db, settings)
    async with AsyncExitStack() as stack:
        router = Peer("router", settings.router_address, settings)
        gateway = Gateway(settings, db, Orchestrators(settings), router, durability or Durability())
        stack.push_async_callback(gateway.router.close)
        stack.push_async_callback(gateway.orchestrators.close)
        app = create_app(stack.enter_context(tracing("gateway")))
        app.state.gateway = gateway
        config = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=int(settings.drain_seconds) + 1,
        )
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        listener = stack.enter_context(socket.create_server((settings.host, settings.port), family=family))
        # Connections inherit it. Without it, asyncio's own loop lets each small write wait for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        await stack.enter_async_context(doing_chores(db))
        server = _Server(config)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            # Ends the open event streams, so that their clients resume on another gateway.
            gateway.orchestrators.end_streams()
            await serving
