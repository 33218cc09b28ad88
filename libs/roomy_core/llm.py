"""The router's client: the only way to a model."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import orjson
from cachetools import TTLCache

from roomy_core.errors import Unavailable
from roomy_core.proto.router_pb2 import (
    SHOW_FIELD,
    SHOW_NOTHING,
    SHOW_TEXT,
    AllowedProviders,
    Attempt,
    DescribeRequest,
    GenerateFrame,
    GenerateRequest,
    Limits,
    Message,
    Result,
)
from roomy_core.proto.router_pb2_grpc import RouterStub
from roomy_core.rpc import Peer
from roomy_core.settings import ServiceSettings

__all__ = [
    "UNUSABLE_FORM",
    "Call",
    "GenerateFrame",
    "Limits",
    "Message",
    "Origin",
    "Result",
    "RouterClient",
    "panel_entry",
]

UNUSABLE_FORM = ("unreadable_reply", "cut_off")
"""The codes of a call whose model did reply, but broke the schema or never finished."""

# The router enforces each target's own deadlines. This one only ends a call that it has forgotten.
_LONGEST_CALL_SECONDS = 6 * 3600
_PAUSES_AFTER_LOSING_A_ROUTER = (0.05, 0.25, 1, 2, 4)


@dataclass(frozen=True, kw_only=True)
class Call:
    scope: str
    name: str
    role: str
    messages: Sequence[Message]
    schema: dict[str, Any] | None = None
    show: bool | str = False
    """What the author sees as it is written: nothing, all the text, or the string field of this name."""
    unless: str = ""
    """A key that comes before the field shown and, when its value is not empty, hides it. Either may be left out."""
    max_output_tokens: int = 0


@dataclass(frozen=True)
class Origin:
    """Whose text a call carries. `allowed_providers` is `None` when the workspace allows all."""

    workspace_id: str
    run_id: str
    allowed_providers: Sequence[str] | None


class RouterClient:
    def __init__(self, settings: ServiceSettings) -> None:
        self._peer = Peer("router", settings.router_address, settings)
        self._stub = RouterStub(self._peer.channel)
        self._limits: TTLCache[str, Limits] = TTLCache(maxsize=16, ttl=2)

    async def limits(self, scope: str) -> Limits:
        limits = self._limits.get(scope)
        if limits is None:
            with self._peer.errors():
                limits = self._limits[scope] = await self._stub.Describe(
                    DescribeRequest(scope=scope), metadata=self._peer.metadata(), timeout=15, wait_for_ready=True
                )
        return limits

    async def generate(
        self,
        call: Call,
        origin: Origin,
        on_frame: Callable[[GenerateFrame], None],
        on_repeat: Callable[[], None] = lambda: None,
    ) -> Result:
        """Raises `CallFailed` when no model gave a result. Cancelling closes the provider's connection.

        If the router is lost, the whole call is repeated on another: `on_repeat` must discard any text shown.
        """
        request = _request(call, origin)
        for pause in _PAUSES_AFTER_LOSING_A_ROUTER:
            try:
                return await self._stream(request, on_frame)
            except Unavailable:
                on_repeat()
                await asyncio.sleep(pause)
        return await self._stream(request, on_frame)

    async def _stream(self, request: GenerateRequest, on_frame: Callable[[GenerateFrame], None]) -> Result:
        stream = self._stub.Generate(request, metadata=self._peer.metadata(), timeout=_LONGEST_CALL_SECONDS)
        result = None
        try:
            with self._peer.errors():
                async for frame in stream:
                    on_frame(frame)
                    if frame.HasField("result"):
                        result = frame.result
        finally:
            stream.cancel()
        if result is None:
            raise Unavailable("router_unavailable", "Roomy's router ended a call without a result.")
        return result

    async def close(self) -> None:
        await self._peer.close()


def _request(call: Call, origin: Origin) -> GenerateRequest:
    return GenerateRequest(
        workspace_id=origin.workspace_id,
        run_id=origin.run_id,
        allowed=AllowedProviders(all=origin.allowed_providers is None, names=origin.allowed_providers),
        scope=call.scope,
        role=call.role,
        name=call.name,
        messages=call.messages,
        schema_json=orjson.dumps(call.schema).decode() if call.schema else "",
        show=SHOW_FIELD if isinstance(call.show, str) else SHOW_TEXT if call.show else SHOW_NOTHING,
        field=call.show if isinstance(call.show, str) else "",
        unless=call.unless,
        max_output_tokens=call.max_output_tokens,
    )


def panel_entry(attempt: Attempt) -> dict[str, Any]:
    """The value of an `llm_call` event."""
    entry = {field.name: getattr(attempt, field.name) for field in Attempt.DESCRIPTOR.fields}
    return entry | {
        "error_code": attempt.error_code or None,
        "first_text_ms": attempt.first_text_ms if attempt.HasField("first_text_ms") else None,
    }
