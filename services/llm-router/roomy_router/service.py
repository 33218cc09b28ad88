"""Wires the router."""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from roomy_core import rpc
from roomy_core.db import Database
from roomy_core.proto.router_admin_pb2_grpc import add_RouterAdminServicer_to_server
from roomy_core.proto.router_pb2_grpc import add_RouterServicer_to_server
from roomy_core.telemetry import tracing
from roomy_router.admin import RouterAdmin
from roomy_router.calls.dispatch import Dispatcher
from roomy_router.calls.http import Http
from roomy_router.calls.models import Models
from roomy_router.calls.records import Records
from roomy_router.calls.spans import PanelProcessor
from roomy_router.calls.ticker import Ticker
from roomy_router.routes.live import LiveRoutes
from roomy_router.servicer import Router
from roomy_router.settings import RouterSettings
from roomy_router.trial import TrialModel

log = logging.getLogger(__name__)


@asynccontextmanager
async def running(settings: RouterSettings, db: Database) -> AsyncIterator[int]:
    """Yields the gRPC port once it answers; leaving drains."""
    live = LiveRoutes(settings, db, os.environ)
    async with AsyncExitStack() as stack:
        tracer = stack.enter_context(tracing("llm-router", [PanelProcessor()])).get_tracer("roomy.router")
        records = Records(db)
        models = Models(Dispatcher(tracer, records), Http(), Ticker(settings.text_window_ms / 1000), TrialModel())
        stack.push_async_callback(models.http.close)
        stack.push_async_callback(models.trial.close)
        await stack.enter_async_context(records.writing())
        stack.push_async_callback(models.dispatcher.close)
        await stack.enter_async_context(live.following())
        if "chat" not in live.routes.scopes and not live.can_connect:
            log.warning("Chat has no model. Set a provider's key, or add [scopes.default] to the routes file.")
        server = rpc.Server(settings)
        add_RouterServicer_to_server(Router(live, models), server.grpc)
        add_RouterAdminServicer_to_server(RouterAdmin(live, models, db), server.grpc)
        await stack.enter_async_context(server.serving())
        yield server.port
