"""Wires the orchestrator."""

import socket
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from roomy_core import rpc
from roomy_core.bus import Bus
from roomy_core.db import Database
from roomy_core.ids import new_id
from roomy_core.llm import RouterClient
from roomy_core.proto.orchestrator_pb2_grpc import add_OrchestratorServicer_to_server
from roomy_core.telemetry import tracing
from roomy_orchestrator.chat.workflow import chat
from roomy_orchestrator.context import Library
from roomy_orchestrator.editorial.workflow import editorial
from roomy_orchestrator.extraction.workflow import extraction
from roomy_orchestrator.review.workflow import review
from roomy_orchestrator.runs import Services, Workflow
from roomy_orchestrator.runs.scheduler import Scheduler
from roomy_orchestrator.runs.servicer import Servicer
from roomy_orchestrator.search.servicer import add_search
from roomy_orchestrator.settings import OrchestratorSettings

WORKFLOWS: dict[str, Workflow] = {"chat": chat, "editorial": editorial, "review": review, "extraction": extraction}


@asynccontextmanager
async def running(settings: OrchestratorSettings, db: Database, bus: Bus) -> AsyncIterator[int]:
    """Yields the gRPC port once it answers; leaving drains."""
    async with AsyncExitStack() as stack:
        tracer = stack.enter_context(tracing("orchestrator")).get_tracer("roomy")
        library = Library(db, max_bytes=settings.index_megabytes << 20)
        services = Services(settings, db, bus, RouterClient(settings), library, inbox=f"roomy.inbox.{new_id()}")
        stack.push_async_callback(services.router.close)
        server = rpc.Server(settings)
        scheduler = Scheduler(services, WORKFLOWS, rpc.host_port(_own_host(settings), server.port), tracer)
        add_OrchestratorServicer_to_server(Servicer(scheduler), server.grpc)
        add_search(server.grpc, library)
        # The scheduler drains first, while the server still streams its runs' events.
        await stack.enter_async_context(server.serving())
        await stack.enter_async_context(bus.listen(services.inbox, scheduler.on_notice))
        await stack.enter_async_context(scheduler.working())
        yield server.port


def _own_host(settings: OrchestratorSettings) -> str:
    if settings.advertise_host:
        return settings.advertise_host
    return socket.gethostbyname(socket.gethostname()) if settings.host in ("0.0.0.0", "::") else settings.host
