from collections.abc import Sequence
from dataclasses import dataclass

from roomy_core.grounding import Reading
from roomy_core.llm import Message

Sources = dict[str, list[str | int]]
"""For each marker that the model was shown: the scene's id, and the start and end in its text."""


@dataclass(frozen=True)
class Turn:
    role: str
    text: str
    position: int
    """Counted from 0 in the whole conversation."""


@dataclass(frozen=True)
class Inquiry:
    question: str
    history: Sequence[Turn]
    """The latest messages before the question, oldest first."""
    budget: int
    """Tokens for the whole prompt."""
    reserved: int = 0
    """Tokens that the caller will add, besides the question."""
    as_of_chapter_id: str | None = None
    scene_id: str | None = None
    selection: str | None = None


@dataclass(frozen=True)
class Context:
    prefix: list[Message]
    """The system message and the history: the same for every role, and the start of the next turn's."""
    material: str
    """This turn's entities and passages, which open the last user message."""
    reading: Reading
    sources: Sources
