"""Tracing. No span holds an author's text or a key, so exceptions are recorded by their code alone."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExporter
from opentelemetry.sdk.trace.sampling import Decision, Sampler, SamplingResult
from opentelemetry.trace import Span, SpanKind, StatusCode, Tracer
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

_PROPAGATOR = TraceContextTextMapPropagator()


class _RecordAll(Sampler):
    """Lets sampling decide export only: the LLM panel needs to see every span."""

    def __init__(self, inner: Sampler) -> None:
        self._inner = inner

    def should_sample(
        self, parent_context: Context | None, trace_id: int, name: str, *args: Any, **kwargs: Any
    ) -> SamplingResult:
        result = self._inner.should_sample(parent_context, trace_id, name, *args, **kwargs)
        if result.decision is not Decision.DROP:
            return result
        attributes = args[1] if len(args) > 1 else kwargs.get("attributes")
        return SamplingResult(Decision.RECORD_ONLY, attributes, result.trace_state)

    def get_description(self) -> str:
        return f"RecordAll({self._inner.get_description()})"


def _exporter() -> SpanExporter | None:
    def setting(name: str) -> str | None:
        return os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or os.environ.get(f"OTEL_EXPORTER_OTLP_{name}")

    if not setting("ENDPOINT") or os.environ.get("OTEL_TRACES_EXPORTER") == "none":
        return None
    if setting("PROTOCOL") == "grpc":
        from opentelemetry.exporter.otlp.proto.grpc import trace_exporter as over_grpc

        return over_grpc.OTLPSpanExporter()
    from opentelemetry.exporter.otlp.proto.http import trace_exporter as over_http

    return over_http.OTLPSpanExporter()


@contextmanager
def tracing(service: str, processors: Sequence[SpanProcessor] = ()) -> Iterator[TracerProvider]:
    """A provider for one service, so that `roomy up` shows the same four services as a cluster."""
    provider = TracerProvider(resource=Resource.create({"service.name": f"roomy-{service}"}), shutdown_on_exit=False)
    provider.sampler = _RecordAll(provider.sampler)
    for processor in processors:
        provider.add_span_processor(processor)
    if exporter := _exporter():
        provider.add_span_processor(BatchSpanProcessor(exporter))
    try:
        yield provider
    finally:
        provider.shutdown()


def traceparent() -> str:
    """The current span as a W3C header, to carry over gRPC, AMQP or a run's row."""
    carrier: dict[str, str] = {}
    _PROPAGATOR.inject(carrier)
    return carrier.get("traceparent", "")


def context_of(header: str | None) -> Context:
    return _PROPAGATOR.extract({"traceparent": header} if header else {})


@contextmanager
def span(
    tracer: Tracer,
    name: str,
    *,
    parent: str | None = None,
    kind: SpanKind = SpanKind.INTERNAL,
    attributes: Mapping[str, str | int | bool] | None = None,
) -> Iterator[Span]:
    """A current span, under the `parent` header if one is given. Never hold it across a generator's `yield`."""
    started = tracer.start_span(name, context_of(parent) if parent else None, kind, attributes)
    with trace.use_span(started, end_on_exit=True, record_exception=False, set_status_on_exception=False):
        try:
            yield started
        except Exception as error:
            code = getattr(error, "code", None)
            started.set_attribute("error.type", code if isinstance(code, str) else type(error).__name__)
            started.set_status(StatusCode.ERROR)
            raise
