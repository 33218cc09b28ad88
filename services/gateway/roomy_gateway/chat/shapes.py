"""A conversation's messages as the API gives them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from roomy_core.grounding import Citation, Reading
from roomy_core.jobs import Check
from roomy_gateway.runs.shapes import RunStatus
from roomy_gateway.shapes import Reply


class Usage(Reply):
    provider: str | None
    model: str | None
    input_tokens: int | None
    output_tokens: int | None


class Contribution(Usage):
    specialist: str
    name: str
    task: str
    status: Literal["completed", "unavailable"]
    text: str
    checks: list[Check] | None
    """What the Fact Checker was asked, and the sources that it found."""


class QuestionOptions(Reply):
    specialists: Sequence[str] = ()
    scene_id: str | None = None
    selection: str | None = None


class Message(Usage):
    id: str
    position: int
    role: Literal["user", "assistant"]
    text: str
    status: Literal["completed", "stopped"]
    path: Literal["chat_direct", "chat_synthesis"] | None
    created_at: datetime
    options: QuestionOptions | None
    citations: list[Citation] | None
    reading: Reading | None
    contributions: list[Contribution]
    run_id: str | None
    """A question's latest run, which tells a returning page what to follow or retry; or the run behind an answer."""
    run_status: RunStatus | None
    error_code: str | None
    error_detail: str | None
