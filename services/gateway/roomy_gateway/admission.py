"""Admits each API request before its body is read: a place, then a caller. Also its span and its metrics.

The span is made here because FastAPI's own records the query string, which can hold an author's search.
"""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from fastapi import Request
from opentelemetry.trace import SpanKind, StatusCode, Tracer
from prometheus_client import Gauge, Histogram
from starlette.datastructures import State
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from roomy_core.errors import RoomyError, Throttled, Unavailable
from roomy_core.telemetry import span
from roomy_gateway.deps import identify
from roomy_gateway.settings import GatewaySettings

log = logging.getLogger(__name__)

API = "/api/v1"
OPENAPI = f"{API}/openapi.json"

_METHODS = frozenset(("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"))
_SECONDS = Histogram(
    "roomy_http_request_duration_seconds",
    "From a request's arrival to the start of its response",
    ("method", "route", "status"),
    buckets=(0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
_OPEN = Gauge("roomy_http_open_requests", "Requests and event streams being served", ("kind",))


class Places:
    """A bounded number of open requests, of which no workspace can hold more than half."""

    def __init__(self, kind: str, limit: int) -> None:
        self._limit = limit
        self._taken = 0
        self._by_workspace: Counter[str] = Counter()
        _OPEN.labels(kind).set_function(lambda: self._taken)

    @contextmanager
    def take(self) -> Iterator[None]:
        if self._taken >= self._limit:
            raise Unavailable("overloaded", "Roomy is too busy just now. Try again in a moment.")
        self._taken += 1
        try:
            yield
        finally:
            self._taken -= 1

    @contextmanager
    def share(self, workspace_id: str) -> Iterator[None]:
        if self._by_workspace[workspace_id] >= self._limit // 2:
            raise Throttled("too_many_requests", f"A workspace may have {self._limit // 2} requests open at once.")
        self._by_workspace[workspace_id] += 1
        try:
            yield
        finally:
            self._by_workspace[workspace_id] -= 1
            if not self._by_workspace[workspace_id]:
                del self._by_workspace[workspace_id]


def _template(scope: Scope) -> str:
    """Never the path itself, whose ids would make a time series each."""
    matched = scope.get("fastapi", {}).get("effective_route_context") or scope.get("route")
    return getattr(matched, "path_format", "unmatched")


class Admission:
    def __init__(self, app: ASGIApp, state: State, tracer: Tracer) -> None:
        settings: GatewaySettings = state.gateway.settings
        self._app, self._tracer = app, tracer
        self._requests = Places("request", settings.max_requests)
        self._streams = Places("stream", settings.max_streams)
        # Apart, so that callers without a credential cannot hold the places of those with one.
        self._sign_ins = Places("sign_in", settings.max_requests)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not scope["path"].startswith(("/api/", "/auth/")):
            await self._app(scope, receive, send)
            return
        arrived, status = perf_counter(), 0
        method = scope["method"] if scope["method"] in _METHODS else "OTHER"
        request = Request(scope)

        def record(outcome: int) -> None:
            nonlocal status
            status, route = outcome, _template(scope)
            _SECONDS.labels(method, route, status).observe(perf_counter() - arrived)
            current.update_name(f"{method} {route}")
            current.set_attributes(
                {"http.request.method": method, "http.route": route, "http.response.status_code": status}
            )
            if status >= 500:
                current.set_status(StatusCode.ERROR)

        async def send_and_record(message: Message) -> None:
            if message["type"] == "http.response.start":
                record(message["status"])
            await send(message)

        with span(self._tracer, method, parent=request.headers.get("traceparent"), kind=SpanKind.SERVER) as current:
            try:
                await self._admit(request, receive, send_and_record)
            except Exception as error:
                if status:
                    raise
                kind = RoomyError if isinstance(error, RoomyError) else Exception
                if kind is Exception:
                    # The server's own report would come after the span, with neither the trace's id nor the route.
                    log.exception("%s %s failed", method, _template(scope))
                    current.set_attribute("error.type", type(error).__name__)
                refusal = await request.app.exception_handlers[kind](request, error)
                await refusal(scope, receive, send_and_record)

    async def _admit(self, request: Request, receive: Receive, send: Send) -> None:
        scope = request.scope
        if scope["path"] == OPENAPI or scope["path"].startswith("/auth/"):
            with self._sign_ins.take():
                await self._app(scope, receive, send)
            return
        places = self._streams if scope["path"].endswith("/events") else self._requests
        with places.take():
            caller = scope["user"] = await identify(request)
            with places.share(caller.workspace_id):
                await self._app(scope, receive, send)
