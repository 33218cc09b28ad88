"""What a model is asked, sized for the route's window."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import orjson

from roomy_core.errors import Invalid
from roomy_core.jobs import JobRequest, SharedContext
from roomy_core.llm import Limits, Message, record
from roomy_core.text import estimate_tokens, prompt
from roomy_orchestrator.context.markup import TAG_TOKENS, section
from roomy_orchestrator.search.passages import best_break

SCOPE = "structure"
KINDS = ("character", "place", "object", "group", "plot")
# In characters, for a small model.
SHORT_TEXT = 140
SHORT_SUMMARY = 360

# Models of any size overlook more as a passage grows, and a short one is cheaper to read again after an edit.
_MOST_TOKENS = 4000
_FEWEST_TOKENS = 100
_TOKENS_PER_FACT = 120
_TOKENS_FOR_THE_REST = 260


@dataclass(frozen=True)
class Task:
    name: str
    instructions: str
    schema: dict[str, Any] | None
    room: int
    """The tokens left for the text to read."""

    @classmethod
    def of(
        cls, name: str, instructions: str, schema: dict[str, Any] | None, limits: Limits, most: int = _MOST_TOKENS
    ) -> "Task":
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


def reading_task(source: str, language: str, limits: Limits) -> Task:
    """`source` is `passage` or `conversation`."""
    facts = min(
        max(1, (limits.output_tokens - _TOKENS_FOR_THE_REST) // _TOKENS_PER_FACT), 3 if limits.small_model else 15
    )

    # A small model's server enforces the bounds, which keep it from running on until it is cut off.
    def text(most: int) -> dict[str, Any]:
        return {"type": "string"} | ({"maxLength": most} if limits.small_model else {})

    def several(most: int, **fields: Any) -> dict[str, Any]:
        return {"type": "array", "items": record(**fields)} | ({"maxItems": most} if limits.small_model else {})

    fields = {
        "names": several(7, name=text(40), kind={"type": "string", "enum": KINDS}),
        "facts": several(facts, about=text(40), text=text(SHORT_TEXT), quote=text(SHORT_TEXT), related=text(40)),
    }
    if source == "passage":
        fields["summary"] = text(SHORT_SUMMARY)
    return Task.of(f"world_{source}", _prompt(source, language, facts=facts), record(**fields), limits)


def summary_task(language: str, limits: Limits) -> Task:
    return Task.of("world_summary", _prompt("summary", language), None, limits)


def conflicts_task(limits: Limits) -> Task:
    pairs = {"type": "array", "items": record(new={"type": "integer"}, canon={"type": "integer"})}
    schema = record(conflicts=pairs | ({"maxItems": 5} if limits.small_model else {}))
    return Task.of("world_conflicts", prompt(__package__, "conflicts"), schema, limits)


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


def grouped(lines: Iterable[str], tokens: int) -> Iterator[list[str]]:
    """Runs of lines that fit together. Each line must fit alone."""
    group: list[str] = []
    used = 0
    for line in lines:
        cost = estimate_tokens(line) + 3
        if group and used + cost > tokens:
            yield group
            group, used = [], 0
        group.append(line)
        used += cost
    if group:
        yield group


def _prompt(name: str, language: str, **values: object) -> str:
    return prompt(__package__, f"{name}.{'it' if language == 'it' else 'en'}", **values)
