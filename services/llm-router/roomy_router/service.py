"""Wires the router."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from roomy_core import rpc
from roomy_core.db import Database
from roomy_core.proto.router_pb2_grpc import add_RouterServicer_to_server
from roomy_core.telemetry import tracing
from roomy_router.calls.dispatch import Dispatcher
from roomy_router.calls.http import Http, Ticker
from roomy_router.calls.records import Records
from roomy_router.calls.spans import PanelProcessor
from roomy_router.routes.sources import load
from roomy_router.servicer import Router
from roomy_router.settings import RouterSettings


@asynccontextmanager
async def running(settings: RouterSettings, db: Database) -> AsyncIterator[int]:
    """Yields the gRPC port once it answers; leaving drains."""
    routes = load(settings.routes, os.environ)
    async with AsyncExitStack() as stack:
        tracer = stack.enter_context(tracing("llm-router", [PanelProcessor()])).get_tracer("roomy.router")
        http, records = Http(), Records(db)
        stack.push_async_callback(http.close)
        await stack.enter_async_context(records.writing())
        dispatcher = Dispatcher(tracer, records)
        server = rpc.Server(settings)
        add_RouterServicer_to_server(
            Router(routes, dispatcher, http, Ticker(settings.text_window_ms / 1000)), server.grpc
        )
        await stack.enter_async_context(server.serving())
        yield server.port
