"""What an orchestrator stores for a worker, and what the worker stores back."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from pydantic import BaseModel
from typing_extensions import TypedDict

from roomy_core.llm import Message
from roomy_core.specialists import Specialist


class SharedContext(BaseModel):
    """What every call of a run is told, byte for byte, so that providers' prompt caches hit."""

    prefix: list[tuple[str, str, bool]]
    material: str = ""

    @classmethod
    def of(cls, prefix: Sequence[Message], material: str = "") -> Self:
        return cls(prefix=[(message.role, message.text, message.cache) for message in prefix], material=material)

    def messages(self, instruction: str) -> list[Message]:
        last = Message(role="user", text=f"{self.material}\n\n{instruction}" if self.material else instruction)
        return [*(Message(role=role, text=text, cache=cache) for role, text, cache in self.prefix), last]


class JobRequest(BaseModel):
    """One model call. With a `specialist`, `prompt` is its task, and the worker adds the rest of its instructions."""

    scope: str
    name: str
    role: str
    prompt: str
    json_schema: dict[str, Any] | None = None
    second_try: bool = False
    """Ask once more if the reply is cut off or malformed, which is often a matter of chance."""
    specialist: Specialist | None = None
    question: str = ""


class Source(TypedDict):
    title: str
    url: str
    snippet: str


class Check(TypedDict):
    """One search by the Fact Checker."""

    query: str
    reason: str
    status: Literal["found", "nothing_found", "failed"]
    sources: list[Source]


class JobResult(BaseModel):
    """`error` is a code. When it is set there is no text."""

    error: str | None = None
    text: str = ""
    provider: str | None = None
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    checks: list[Check] = []

    @property
    def status(self) -> str:
        return "unavailable" if self.error else "completed"


def context_name(batch: str) -> str:
    """The checkpoint that holds a batch's `SharedContext`."""
    return f"{batch}.context"
