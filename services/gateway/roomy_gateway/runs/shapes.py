"""Runs as the API gives them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import field_serializer

from roomy_gateway.shapes import Reply

RunStatus = Literal["queued", "running", "completed", "failed", "cancelled"]


class LlmCall(Reply):
    """One attempt, in the shape of an `llm_call` event. The attempts of one call share its `call_id`."""

    id: str
    call_id: str
    scope: str
    name: str
    role: str
    provider: str
    model: str
    status: Literal["running", "completed", "failed", "refused", "cancelled"]
    fallback: bool
    error_code: str | None
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    first_text_ms: int | None
    latency_ms: int
    started_at: datetime

    @field_serializer("started_at")
    def _epoch_seconds(self, value: datetime) -> float:
        return value.timestamp()


class RunSummary(Reply):
    id: str
    kind: str
    status: RunStatus
    novel_id: str
    conversation_id: str | None
    attempt: int
    error_code: str | None
    error_detail: str | None
    result: dict[str, Any] | None
    created_at: datetime
    ended_at: datetime | None


class RunDetail(RunSummary):
    trace_id: str | None
    calls: list[LlmCall]
