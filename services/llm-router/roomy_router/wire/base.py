"""What goes to any provider, and what comes back, in no format's words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from roomy_router.routes.table import Choice

Json = dict[str, Any]
Finish = Literal["stop", "cut_off", "model_refused", "unreadable_reply", "provider_error"]


class Message(NamedTuple):
    """Not the request's own, which decodes its text again each time that it is read."""

    role: str
    text: str
    cache: bool = False


@dataclass(frozen=True, kw_only=True)
class Prompt:
    choice: Choice
    messages: Sequence[Message]
    max_tokens: int
    stream: bool
    name: str
    schema: Json | None
    cache_key: str


@dataclass(slots=True)
class Usage:
    """Input includes cached tokens, and output includes reasoning."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    billed_usd: float | None = None


@dataclass(slots=True)
class Reply:
    """All that has been read of one reply."""

    pieces: list[str] = field(default_factory=list)
    """Text that has not been taken yet."""
    finish: Finish | None = None
    ended: bool = False
    """The format's end marker has come."""
    usage: Json = field(default_factory=dict)
    """The latest counts, in the provider's words. They replace each other and are never added up."""


class Wire(Protocol):
    def headers(self, key: str | None) -> dict[str, str]: ...

    def request(self, prompt: Prompt) -> tuple[str, Json]:
        """The path and the body."""

    def read(self, event: Json, reply: Reply) -> None: ...

    def usage(self, counts: Json) -> Usage: ...


def count(counts: object, *path: str) -> int:
    """A token count that may be absent, null or nonsense."""
    for key in path:
        counts = counts.get(key) if isinstance(counts, dict) else None
    return counts if isinstance(counts, int) and 0 < counts < 1 << 28 else 0


def text_blocks(messages: Sequence[Message], marked: Sequence[Message]) -> list[Json]:
    """Content blocks, with a cache mark on each message that is among `marked`."""
    mark = {"cache_control": {"type": "ephemeral"}}
    return [{"type": "text", "text": m.text} | (mark if any(m is one for one in marked) else {}) for m in messages]


def cache_marks(messages: Sequence[Message]) -> list[Message]:
    """Providers take four marks: the first, which is shared most widely, and the last three."""
    wanted = [message for message in messages if message.cache]
    return wanted[:1] + wanted[1:][-3:]


def split_system(messages: Sequence[Message]) -> tuple[list[Message], list[tuple[str, list[Message]]]]:
    """The opening system messages, then alternating turns. A later system message is said by the user."""
    system: list[Message] = []
    turns: list[tuple[str, list[Message]]] = []
    for message in messages:
        role = "assistant" if message.role == "assistant" else "user"
        if message.role == "system" and not turns:
            system.append(message)
        elif turns and turns[-1][0] == role:
            turns[-1][1].append(message)
        else:
            turns.append((role, [message]))
    return system, turns
