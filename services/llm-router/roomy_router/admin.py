"""The `RouterAdmin` service, which the gateway calls for operators and for dictation."""

import time

from roomy_core import rpc
from roomy_core.db import Database
from roomy_core.errors import Invalid
from roomy_core.proto import router_admin_pb2 as pb
from roomy_core.proto.router_admin_pb2_grpc import RouterAdminServicer
from roomy_core.proto.router_pb2 import Result
from roomy_core.telemetry import context_of
from roomy_router.calls.models import Models
from roomy_router.calls.probe import probe
from roomy_router.routes import connected, store
from roomy_router.routes.live import LiveRoutes
from roomy_router.routes.providers import Provider, Target
from roomy_router.routes.sources import HOSTED
from roomy_router.routes.table import SCOPES, TRANSCRIPTION, Routes, can_transcribe, check_scope, written


class RouterAdmin(RouterAdminServicer):
    def __init__(self, live: LiveRoutes, models: Models, db: Database) -> None:
        self._live = live
        self._models = models
        self._db = db

    async def GetRoutes(self, request: pb.GetRoutesRequest, context: rpc.Context) -> pb.RouteTable:
        # The change that an operator has just made may have gone to another replica.
        await self._live.refresh()
        return self._table()

    async def SetRoute(self, request: pb.SetRouteRequest, context: rpc.Context) -> pb.RouteTable:
        async with rpc.answering(context):
            await self._live.override(request.scope, (request.primary, request.fallback), request.actor)
            return self._table()

    async def ClearRoute(self, request: pb.ClearRouteRequest, context: rpc.Context) -> pb.RouteTable:
        async with rpc.answering(context):
            await self._live.override(request.scope, None, request.actor)
            return self._table()

    async def ListChanges(self, request: pb.ListChangesRequest, context: rpc.Context) -> pb.Changes:
        limit = min(request.limit, 200) if request.limit > 0 else 50
        async with rpc.answering(context), self._db.read(None) as tx:
            rows = await store.changes(tx, request.cursor, limit + 1)
        items = [
            pb.Change(
                id=row.id,
                at=row.changed_at.timestamp(),
                actor=row.actor,
                action=row.action,
                subject=row.subject,
                old_primary=row.old_primary,
                old_fallback=row.old_fallback,
                primary=row.new_primary,
                fallback=row.new_fallback,
            )
            for row in rows[:limit]
        ]
        return pb.Changes(items=items, next=items[-1].id if len(rows) > limit else "")

    async def TestTarget(self, request: pb.TestTargetRequest, context: rpc.Context) -> pb.TestResult:
        async with rpc.answering(context):
            scope = check_scope(request.scope or "chat")
            target = self._live.routes.build(scope, request.target, None, "test").primary
            return await probe(self._models, target, scope, request.workspace_id, context_of(rpc.caller_trace(context)))

    async def ListModels(self, request: pb.Connection, context: rpc.Context) -> pb.Models:
        async with rpc.answering(context):
            if request.api_key or request.base_url:
                self._live.check_can_connect()
                provider = connected.provider_of(*connected.table_of(request), self._live.configured)
            else:
                provider = self._live.routes.provider(request.provider)
            return pb.Models(ids=await self._models.listed(provider))

    async def Connect(self, request: pb.ConnectRequest, context: rpc.Context) -> pb.TestResult:
        async with rpc.answering(context):
            self._live.check_can_connect()
            name, table = connected.table_of(request.connection)
            provider = connected.provider_of(name, table, self._live.configured)
            if not provider.suggested:
                raise Invalid("bad_route", "Name one of the server's models.")
            target = Routes({name: provider}, {}).target(str(provider.suggest("chat")))
            parent = context_of(rpc.caller_trace(context))
            result = await probe(self._models, target, "chat", request.workspace_id, parent)
            if result.ok:
                await self._live.connect(name, table, request.as_fallback, request.actor)
            return result

    async def Disconnect(self, request: pb.DisconnectRequest, context: rpc.Context) -> pb.RouteTable:
        async with rpc.answering(context):
            self._live.check_can_connect()
            await self._live.disconnect(request.provider, request.actor)
            return self._table()

    async def Transcribe(self, request: pb.TranscribeRequest, context: rpc.Context) -> Result:
        async with rpc.answering(context):
            choices = self._live.routes.choices(TRANSCRIPTION, request.allowed)
            return await self._models.transcribe(request, choices, context_of(rpc.caller_trace(context)))

    def _table(self) -> pb.RouteTable:
        routes = self._live.routes
        targets = {str(target): target for route in routes.scopes.values() for target in route.targets}
        return pb.RouteTable(
            routes=map(self._route, SCOPES),
            providers=map(self._provider, routes.providers.values()),
            breakers=map(self._breaker, targets.values()),
            can_connect=self._live.can_connect,
        )

    def _route(self, scope: str) -> pb.ScopeRoute:
        route = self._live.routes.scopes.get(scope)
        shown = pb.ScopeRoute(scope=scope, source=route.source if route else "none")
        shown.primary, shown.fallback = written(route)
        shown.default_primary, shown.default_fallback = written(self._live.defaults.scopes.get(scope))
        shown.problem = self._live.problems.get(scope, "")
        return shown

    def _provider(self, provider: Provider) -> pb.ProviderInfo:
        slots = self._models.dispatcher.slots(provider)
        return pb.ProviderInfo(
            name=provider.name,
            label=provider.label or provider.name,
            kind=provider.kind,
            base_url=provider.base_url,
            hosted=provider.name in HOSTED,
            usable=not provider.lacks_key,
            key_variable=next(iter(provider.api_key_env), ""),
            connected=bool(self._live.connected.get(provider.name)),
            aggregator=provider.aggregator,
            can_transcribe=can_transcribe(provider),
            models=dict.fromkeys([*provider.suggested.values(), *provider.models]),
            slots=slots.size,
            slots_busy=slots.busy,
            slots_waiting=slots.waiting,
        )

    def _breaker(self, target: Target) -> pb.BreakerState:
        breaker, now = self._models.dispatcher.breaker(target), time.monotonic()
        return pb.BreakerState(
            target=str(target),
            state=breaker.state(now),
            failures=breaker.failures,
            last_error=breaker.last_error,
            retry_in_seconds=max(breaker.open_until, breaker.quiet_until, now) - now,
        )
