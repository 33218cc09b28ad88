"""What the editor is asked, sized for the route's window."""

from dataclasses import dataclass, replace
from string import Template
from typing import Any, get_args

from roomy_core.jobs import JobRequest
from roomy_core.json_schema import INTEGER, TEXT, Schema, array, one_of, record, string
from roomy_core.language import prompt_language
from roomy_core.llm import Limits
from roomy_core.reviews import Severity, SnapshotChapter
from roomy_core.text import toml_resource
from roomy_orchestrator.context.markup import joined
from roomy_orchestrator.whole_book.tasks import Task

TOPICS = ("looks", "age", "family", "past", "home", "belongings", "time", "other")

# Most chapters fit whole, and models of any size overlook more as a passage grows.
_MOST_READING_TOKENS = 12_000
_SEVERITY = one_of(*reversed(get_args(Severity)))
# It follows the explanation, so that a model can take back a pair that it finds it cannot explain.
_VERDICT = one_of("compatible", "contradiction")
_PROBLEM = {"text": TEXT, "suggestion": TEXT, "severity": _SEVERITY}


def _contradictions(most: int = 0, longest: int = 0) -> Schema:
    pair = record(first=INTEGER, second=INTEGER, text=string(longest), verdict=_VERDICT, severity=_SEVERITY)
    return record(contradictions=array(pair, most))


_SCHEMAS = {
    "reading": record(
        summary=TEXT,
        tension=INTEGER,
        key_quote=TEXT,
        characters=array(record(name=TEXT, change=TEXT)),
        facts=array(record(about=TEXT, topic=one_of(*TOPICS), quote=TEXT)),
        problems=array(record(quote=TEXT, kind=one_of("plot", "character", "pacing", "prose"), **_PROBLEM)),
    ),
    "continuity": _contradictions(),
    "structure": record(structure=TEXT, pacing=TEXT, problems=array(record(chapters=array(INTEGER), **_PROBLEM))),
    "assessment": record(assessment=TEXT, strengths=array(TEXT)),
}
# Nothing in a list of statements tells a small model when to stop pairing them.
_SMALL_MODELS_SCHEMAS = _SCHEMAS | {"continuity": _contradictions(most=4, longest=400)}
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
        system = self._wording["system"]
        schema = (_SMALL_MODELS_SCHEMAS if self.limits.small_model else _SCHEMAS).get(name)
        instructions = joined([system, self._question(name)])
        most = _MOST_READING_TOKENS if name == "reading" else self.context_tokens
        return replace(Task.of(f"review_{name}", instructions, schema, self.limits, most), instructions=system)

    def request(self, name: str, **sections: str) -> JobRequest:
        request = self.task(name).request(**{tag: text for tag, text in sections.items() if text})
        request.prompt = joined([request.prompt, self._question(name)])
        # A reading has a better second try, in halves.
        request.second_try = name != "reading"
        return request

    def label(self, name: str, **values: object) -> str:
        return Template(self._wording["labels"][name]).substitute(values)

    def chapter_name(self, chapter: SnapshotChapter) -> str:
        return f"{self.label(chapter['kind'])} {chapter['number'] or ''}".strip()

    @property
    def _wording(self) -> dict[str, Any]:
        return toml_resource(__package__, f"prompts/{prompt_language(self.language)}.toml")

    def _question(self, name: str) -> str:
        return Template(self._wording[name]).substitute({of: self.amount(name, of) for of in _AMOUNTS[name]})
