"""What the editor is asked, sized for the route's window. Schemas carry no bounds: replies are trimmed in code."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from string import Template
from typing import Any, get_args

from roomy_core.jobs import JobRequest
from roomy_core.llm import TEXT, Limits, record
from roomy_core.reviews import Severity, SnapshotChapter
from roomy_core.text import resource
from roomy_orchestrator.context.markup import joined
from roomy_orchestrator.extraction.asking import Task

TOPICS = ("looks", "age", "family", "past", "home", "belongings", "time", "other")

# Most chapters fit whole, and models of any size overlook more as a passage grows.
_MOST_READING_TOKENS = 12_000
_INTEGER = {"type": "integer"}


def _one_of(*choices: str) -> dict[str, Any]:
    return {"type": "string", "enum": choices}


def _several(**fields: object) -> dict[str, Any]:
    return {"type": "array", "items": record(**fields)}


_SEVERITY = _one_of(*reversed(get_args(Severity)))
# It follows the explanation, so that a model can take back a pair that it finds it cannot explain.
_VERDICT = _one_of("compatible", "contradiction")
_PROBLEM = {"text": TEXT, "suggestion": TEXT, "severity": _SEVERITY}
_SCHEMAS = {
    "reading": record(
        summary=TEXT,
        tension=_INTEGER,
        key_quote=TEXT,
        characters=_several(name=TEXT, change=TEXT),
        facts=_several(about=TEXT, topic=_one_of(*TOPICS), quote=TEXT),
        problems=_several(quote=TEXT, kind=_one_of("plot", "character", "pacing", "prose"), **_PROBLEM),
    ),
    "continuity": record(
        contradictions=_several(first=_INTEGER, second=_INTEGER, text=TEXT, verdict=_VERDICT, severity=_SEVERITY)
    ),
    "structure": record(
        structure=TEXT, pacing=TEXT, problems=_several(chapters={"type": "array", "items": _INTEGER}, **_PROBLEM)
    ),
    "assessment": record(assessment=TEXT, strengths={"type": "array", "items": TEXT}),
}
# How much to ask for: of a model with a small output cap, and of any other.
_AMOUNTS: dict[str, dict[str, tuple[int, int]]] = {
    "reading": {"characters": (2, 5), "facts": (3, 12), "problems": (1, 3)},
    "continuity": {"most": (2, 12)},
    "condense": {"words": (60, 250)},
    "structure": {"words": (70, 300), "most": (2, 8)},
    "arc": {"words": (70, 160)},
    "assessment": {"words": (120, 450), "most": (3, 5)},
}


@dataclass(frozen=True)
class Editor:
    """All its calls share one system message, so that one batch can hold several kinds and keep the slots busy."""

    language: str
    limits: Limits
    context_tokens: int

    @property
    def brief(self) -> bool:
        return self.limits.small_model or self.limits.output_tokens < 2000

    def amount(self, name: str, of: str) -> int:
        return _AMOUNTS[name][of][not self.brief]

    def task(self, name: str) -> Task:
        system, schema = _wording(self.language)["system"], _SCHEMAS.get(name)
        instructions = joined([system, self._question(name)])
        most = _MOST_READING_TOKENS if name == "reading" else self.context_tokens
        return replace(Task.of(f"review_{name}", instructions, schema, self.limits, most), instructions=system)

    def request(self, name: str, **sections: str) -> JobRequest:
        request = self.task(name).request(**{tag: text for tag, text in sections.items() if text})
        request.prompt = joined([request.prompt, self._question(name)])
        return request

    def label(self, name: str, **values: object) -> str:
        return Template(_wording(self.language)["labels"][name]).substitute(values)

    def chapter_name(self, chapter: SnapshotChapter) -> str:
        return f"{self.label(chapter['kind'])} {chapter['number'] or ''}".strip()

    def _question(self, name: str) -> str:
        return Template(_wording(self.language)[name]).substitute({of: self.amount(name, of) for of in _AMOUNTS[name]})


@cache
def _wording(language: str) -> dict[str, Any]:
    return tomllib.loads(resource(__package__, f"prompts/{'it' if language == 'it' else 'en'}.toml"))
