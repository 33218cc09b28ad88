"""gRPC between the services: the service token, matching keep-alives, and errors that keep their code."""

import hmac
import json
import logging
import zlib
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import grpc
from grpc import StatusCode, aio
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from roomy_core import errors
from roomy_core.settings import ServiceSettings
from roomy_core.telemetry import traceparent

log = logging.getLogger(__name__)

Context = aio.ServicerContext[Any, Any]

_BOTH_ENDS = [
    ("grpc.max_receive_message_length", 64 << 20),
    ("grpc.keepalive_time_ms", 5_000),
    ("grpc.keepalive_timeout_ms", 5_000),
    ("grpc.http2.ping_timeout_ms", 5_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 1 << 20),
    ("grpc.enable_channelz", 0),
]
_CLIENT = [
    ("grpc.lb_policy_name", "round_robin"),
    ("grpc.enable_retries", 0),
    ("grpc.enable_http_proxy", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.dns_min_time_between_resolutions_ms", 1_000),
]
_KEY = "roomy-key"
_BY_KEY = [
    (
        "grpc.service_config",
        json.dumps({"loadBalancingConfig": [{"ring_hash_experimental": {"requestHashHeader": _KEY}}]}),
    ),
    # This is the time allowed for connecting. A call waits that long for its own replica before it goes to the next.
    ("grpc.min_reconnect_backoff_ms", 2_000),
]
_SERVER = [
    ("grpc.so_reuseport", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 1_000),
    ("grpc.keepalive_permit_without_calls", 1),
    # Clients reread DNS only when a connection ends, so this is how new replicas get traffic. Open streams go on.
    ("grpc.max_connection_age_ms", 120_000),
]
_STATUS: dict[type[errors.RoomyError], StatusCode] = {
    errors.Invalid: StatusCode.INVALID_ARGUMENT,
    errors.TooLarge: StatusCode.OUT_OF_RANGE,
    errors.Forbidden: StatusCode.PERMISSION_DENIED,
    errors.NotFound: StatusCode.NOT_FOUND,
    errors.Conflict: StatusCode.FAILED_PRECONDITION,
    errors.CallFailed: StatusCode.ABORTED,
    errors.Unavailable: StatusCode.UNAVAILABLE,
}
_ERROR = {status: kind for kind, status in _STATUS.items()}


class Peer:
    """A channel to another service. Every call needs `metadata()` and a timeout.

    Calls go to the replicas in turn, or `by_key`: then every client sends a key to the same replica while that is up.
    """

    def __init__(self, name: str, address: str, settings: ServiceSettings, *, by_key: bool = False) -> None:
        self.name = name
        self.channel = aio.insecure_channel(address, _BOTH_ENDS + _CLIENT + (_BY_KEY if by_key else []))
        self._token = ("authorization", _bearer(settings.service_token.get_secret_value()))

    def metadata(self, key: str = "") -> tuple[tuple[str, str], ...]:
        common = (self._token, ("traceparent", traceparent()))
        return (*common, (_KEY, str(zlib.crc32(key.encode())))) if key else common

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Raise again what the peer raised; anything else means that it is out of reach."""
        try:
            yield
        except aio.AioRpcError as error:
            code = dict(tuple(error.trailing_metadata() or ())).get("roomy-code")
            if isinstance(code, str):
                raise _ERROR.get(error.code(), errors.RoomyError)(code, error.details() or "") from None
            detail = f"Roomy's {self.name} is not answering ({error.code().name}). Try again in a moment."
            if error.code() is StatusCode.UNAUTHENTICATED:
                detail = error.details() or detail
            raise errors.Unavailable(f"{self.name}_unavailable", detail) from error

    async def close(self) -> None:
        await self.channel.close(None)


async def abort(context: Context, error: errors.RoomyError) -> None:
    status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), StatusCode.INTERNAL)
    await context.abort(status, error.detail, (("roomy-code", error.code),))


@asynccontextmanager
async def answering(context: Context) -> AsyncIterator[None]:
    """Wraps a handler's body, so that a `RoomyError` reaches the caller's `Peer.errors`."""
    try:
        yield
    except errors.RoomyError as error:
        await abort(context, error)


def caller_trace(context: Context) -> str | None:
    value = dict(tuple(context.invocation_metadata() or ())).get("traceparent")
    return value if isinstance(value, str) else None


def _bearer(token: str) -> str:
    return f"Bearer {token}"


class _RequireToken(aio.ServerInterceptor):
    def __init__(self, settings: ServiceSettings) -> None:
        self._accepted = [_bearer(token).encode() for token in settings.accepted_tokens]

    async def intercept_service(
        self, continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]], handler_call_details: Any
    ) -> Any:
        given = dict(handler_call_details.invocation_metadata).get("authorization", "").encode()
        known = any(hmac.compare_digest(given, token) for token in self._accepted)
        if known or handler_call_details.method.startswith("/grpc.health."):
            return await continuation(handler_call_details)
        return grpc.unary_unary_rpc_method_handler(self._refuse)

    @staticmethod
    async def _refuse(_: object, context: Any) -> None:
        log.warning("refused a call from a service with another ROOMY_SERVICE_TOKEN")
        await context.abort(StatusCode.UNAUTHENTICATED, "ROOMY_SERVICE_TOKEN differs between the services.")


class Server:
    """Binds at once, so that its port is known before the servicers are added to `grpc`."""

    def __init__(self, settings: ServiceSettings) -> None:
        self.grpc = aio.server(interceptors=[_RequireToken(settings)], options=_BOTH_ENDS + _SERVER)
        self.port = self.grpc.add_insecure_port(host_port(settings.host, settings.port))
        self._grace = settings.drain_seconds

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[None]:
        """On leaving, takes no new calls and gives open ones the drain time."""
        status: Any = health.aio.HealthServicer()
        health_pb2_grpc.add_HealthServicer_to_server(status, self.grpc)
        await status.set("", health_pb2.HealthCheckResponse.SERVING)
        await self.grpc.start()
        try:
            yield
        finally:
            await status.enter_graceful_shutdown()
            await self.grpc.stop(self._grace)


def host_port(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
