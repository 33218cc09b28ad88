"""One try at one target. The same object feeds the span, the metrics, the stored record and the result."""

import time
from dataclasses import dataclass, field
from datetime import UTC, datetime

from roomy_core.ids import new_id
from roomy_core.proto.router_pb2 import GenerateRequest
from roomy_router.routes.table import Choice
from roomy_router.wire.base import Usage


@dataclass(frozen=True)
class Purpose:
    """What a call is for. It holds none of the text."""

    workspace_id: str
    run_id: str
    scope: str
    name: str
    role: str
    call_id: str = field(default_factory=new_id)

    @classmethod
    def of(cls, request: GenerateRequest) -> "Purpose":
        return cls(request.workspace_id, request.run_id, request.scope, request.name, request.role)


@dataclass
class Attempt:
    purpose: Purpose
    choice: Choice
    id: str = field(default_factory=new_id)
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    status: str = "running"
    error_code: str | None = None
    usage: Usage = field(default_factory=Usage)
    estimated: bool = False
    """The provider did not report all of the usage, though it did the work."""
    first_text_ms: int | None = None
    latency_ms: int = 0
    _clock: float = field(default_factory=time.perf_counter)

    def elapsed_ms(self) -> int:
        return round((time.perf_counter() - self._clock) * 1000)

    def end(self, status: str, error_code: str | None = None) -> None:
        self.status, self.error_code, self.latency_ms = status, error_code, self.elapsed_ms()
