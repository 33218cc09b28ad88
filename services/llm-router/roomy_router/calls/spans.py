"""An attempt's span, and the processor that turns its start and end into frames for the LLM panel."""

import asyncio
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from opentelemetry.context import Context
from opentelemetry.sdk.trace import ReadableSpan, SpanProcessor
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer

from roomy_core.proto import router_pb2
from roomy_router.calls.attempt import Attempt

log = logging.getLogger(__name__)

panel: ContextVar[Callable[[router_pb2.Attempt], None] | None] = ContextVar("panel", default=None)
"""Where the current call's panel frames go."""

_PANEL_FIELDS = {
    "roomy.attempt.id": "id",
    "roomy.call.id": "call_id",
    "roomy.scope": "scope",
    "roomy.call.name": "name",
    "roomy.role": "role",
    "roomy.provider": "provider",
    "gen_ai.request.model": "model",
    "roomy.status": "status",
    "roomy.fallback": "fallback",
    "error.type": "error_code",
    "gen_ai.usage.input_tokens": "input_tokens",
    "gen_ai.usage.output_tokens": "output_tokens",
    "gen_ai.usage.cache_read.input_tokens": "cached_tokens",
    "roomy.first_text_ms": "first_text_ms",
    "roomy.latency_ms": "latency_ms",
}
_AFTER_THE_REQUEST = 0.002
_STANDARD_NAMES = {"gemini": "gcp.gemini", "mistral": "mistral_ai"}


class PanelProcessor(SpanProcessor):
    def on_start(self, span: ReadableSpan, parent_context: Context | None = None) -> None:
        self.on_end(span)

    def on_end(self, span: ReadableSpan) -> None:
        attributes = span.attributes
        if (note := panel.get()) and attributes and "roomy.attempt.id" in attributes:
            values: dict[str, Any] = {name: attributes.get(key) for key, name in _PANEL_FIELDS.items()}
            note(router_pb2.Attempt(**values, started_at=(span.start_time or 0) / 1e9))


@contextmanager
def traced(tracer: Tracer, parent: Context, attempt: Attempt) -> Iterator[None]:
    """Broken telemetry costs the span and nothing else."""
    began, started = time.time_ns(), list[Span]()

    def start() -> None:
        with _harmless():
            operation = "transcription" if attempt.purpose.scope == "transcription" else "chat"
            attributes = _at_start(attempt) | {"gen_ai.operation.name": operation}
            name = f"{operation} {attempt.choice.target.model}"
            started.append(tracer.start_span(name, parent, SpanKind.CLIENT, attributes, start_time=began))

    # The span is made while the provider thinks, so that the request does not wait for it.
    timer = asyncio.get_running_loop().call_later(_AFTER_THE_REQUEST, start)
    try:
        yield
    finally:
        timer.cancel()
        if not started:
            start()
        for span in started:
            with _harmless():
                span.set_attributes(_at_end(attempt))
                if attempt.status == "failed":
                    span.set_status(StatusCode.ERROR)
                span.end()


@contextmanager
def _harmless() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("Tracing a model call failed: %s", type(error).__name__)


def _at_start(attempt: Attempt) -> dict[str, Any]:
    purpose, target = attempt.purpose, attempt.choice.target
    return {
        "gen_ai.provider.name": _STANDARD_NAMES.get(target.provider.name, target.provider.name),
        "gen_ai.request.model": target.model,
        "roomy.workspace.id": purpose.workspace_id,
        "roomy.run.id": purpose.run_id,
        "roomy.attempt.id": attempt.id,
        "roomy.call.id": purpose.call_id,
        "roomy.call.name": purpose.name,
        "roomy.scope": purpose.scope,
        "roomy.role": purpose.role,
        "roomy.provider": target.provider.name,
        "roomy.fallback": attempt.choice.fallback,
        "roomy.status": "running",
    }


def _at_end(attempt: Attempt) -> dict[str, Any]:
    values = {
        "gen_ai.usage.input_tokens": attempt.usage.input,
        "gen_ai.usage.output_tokens": attempt.usage.output,
        "gen_ai.usage.cache_read.input_tokens": attempt.usage.cache_read,
        "error.type": attempt.error_code,
        "roomy.status": attempt.status,
        "roomy.first_text_ms": attempt.first_text_ms,
        "roomy.latency_ms": attempt.latency_ms,
    }
    return {key: value for key, value in values.items() if value is not None}
