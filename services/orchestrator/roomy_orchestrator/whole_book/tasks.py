"""A question that is put to a model many times, and cutting texts to the room that it leaves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import orjson

from roomy_core.errors import Invalid
from roomy_core.jobs import JobRequest, SharedContext
from roomy_core.json_schema import Schema
from roomy_core.llm import Limits, Message
from roomy_core.text import estimate_tokens
from roomy_orchestrator.context.markup import TAG_TOKENS, section
from roomy_orchestrator.search.passages import best_break

SCOPE = "structure"

_FEWEST_TOKENS = 100


@dataclass(frozen=True)
class Task:
    name: str
    instructions: str
    schema: Schema | None
    room: int
    """The tokens left for the text to read."""

    @classmethod
    def of(cls, name: str, instructions: str, schema: Schema | None, limits: Limits, most: int) -> "Task":
        # Some providers are shown the schema in the prompt.
        spent = estimate_tokens(instructions + orjson.dumps(schema).decode()) + 4 * TAG_TOKENS
        if (room := limits.input_tokens - spent) < _FEWEST_TOKENS:
            raise Invalid(
                "window_too_small", "The model for the `structure` scope holds too little text to read a novel."
            )
        return cls(name, instructions, schema, min(room, most))

    @property
    def context(self) -> SharedContext:
        return SharedContext.of([Message(role="system", text=self.instructions, cache=True)])

    def request(self, **sections: str) -> JobRequest:
        text = "\n".join(section(tag, text) for tag, text in sections.items())
        return JobRequest(scope=SCOPE, name=self.name, role="editor", prompt=text, json_schema=self.schema)


def cut(text: str, tokens: int) -> list[tuple[int, int]]:
    """Offsets of pieces that fit. An edit leaves the pieces before it as they were."""
    spans, start = [], 0
    while start < len(text):
        fitting = len(text[start : start + 3 * tokens].encode()[: 3 * tokens - 3].decode(errors="ignore"))
        end = start + fitting
        if end < len(text):
            end = best_break(text, start + fitting // 2, end)
        if not text[start:end].isspace():
            spans.append((start, end))
        start = end
    return spans


def line_tokens(line: str) -> int:
    """With its number in a list."""
    return estimate_tokens(line) + 3


def grouped(lines: Iterable[str], tokens: int) -> Iterator[list[str]]:
    """Runs of lines that fit together. Each line must fit alone."""
    group: list[str] = []
    used = 0
    for line in lines:
        cost = line_tokens(line)
        if group and used + cost > tokens:
            yield group
            group, used = [], 0
        group.append(line)
        used += cost
    if group:
        yield group
