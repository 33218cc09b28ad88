"""Prometheus metrics. No label names a workspace, so their number stays small."""

from prometheus_client import Counter, Gauge, Histogram

from roomy_router.calls.attempt import Attempt

_SECONDS = (0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256)

_ATTEMPTS = Counter(
    "roomy_llm_attempts", "Attempts at a model", ["scope", "provider", "model", "status", "error_code", "fallback"]
)
_TOKENS = Counter("roomy_llm_tokens", "Tokens; input includes cached", ["scope", "provider", "model", "kind"])
_COST = Counter("roomy_llm_cost_usd", "Cost of the attempts that have a price", ["scope", "provider", "model"])
_FIRST_TEXT = Histogram("roomy_llm_first_text_seconds", "To the first text", ["scope", "provider"], buckets=_SECONDS)
_DURATION = Histogram("roomy_llm_duration_seconds", "To the attempt's end", ["scope", "provider"], buckets=_SECONDS)
CALLS = Counter("roomy_llm_calls", "Calls, by how they ended after any fallback", ["scope", "outcome"])
BREAKER_OPEN = Gauge("roomy_llm_breaker_open", "1 while a target is being avoided", ["provider", "model"])
SLOTS_BUSY = Gauge("roomy_llm_slots_busy", "Calls open at a provider", ["provider"])
SLOTS_WAITING = Gauge("roomy_llm_slots_waiting", "Calls waiting for a slot", ["provider"])
RECORDS_LOST = Counter("roomy_llm_records_lost", "Attempts that could not be stored")


def observe(attempt: Attempt, cost: float | None) -> None:
    target, usage = attempt.choice.target, attempt.usage
    labels = (attempt.purpose.scope, target.provider.name, target.model)
    _ATTEMPTS.labels(*labels, attempt.status, attempt.error_code or "", str(attempt.choice.fallback).lower()).inc()
    for kind, tokens in (("input", usage.input), ("output", usage.output), ("cached", usage.cache_read)):
        if tokens:
            _TOKENS.labels(*labels, kind).inc(tokens)
    if cost and cost > 0:
        _COST.labels(*labels).inc(cost)
    if attempt.first_text_ms is not None:
        _FIRST_TEXT.labels(*labels[:2]).observe(attempt.first_text_ms / 1000)
    _DURATION.labels(*labels[:2]).observe(attempt.latency_ms / 1000)
