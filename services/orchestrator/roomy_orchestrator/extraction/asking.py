"""What extraction asks a model, sized for the route's window."""

from roomy_core.json_schema import INTEGER, array, one_of, record, string
from roomy_core.language import prompt_language
from roomy_core.llm import Limits
from roomy_core.text import prompt
from roomy_orchestrator.whole_book.tasks import Task

# In characters, for a small model.
SHORT_TEXT = 140
SHORT_SUMMARY = 360

_KIND = one_of("character", "place", "object", "group", "plot")
# Models of any size overlook more as a passage grows, and a short one is cheaper to read again after an edit.
_MOST_TOKENS = 4000
_TOKENS_PER_FACT = 120
_TOKENS_FOR_THE_REST = 260


def reading_task(source: str, language: str, limits: Limits) -> Task:
    """`source` is `passage` or `conversation`."""
    small = limits.small_model
    facts = min(max(1, (limits.output_tokens - _TOKENS_FOR_THE_REST) // _TOKENS_PER_FACT), 3 if small else 15)
    name, text = string(40 * small), string(SHORT_TEXT * small)
    fields = {
        "names": array(record(name=name, kind=_KIND), 7 * small),
        "facts": array(record(about=name, text=text, quote=text, related=name), facts * small),
    }
    if source == "passage":
        fields["summary"] = string(SHORT_SUMMARY * small)
    return Task.of(f"world_{source}", _prompt(source, language, facts=facts), record(**fields), limits, _MOST_TOKENS)


def summary_task(language: str, limits: Limits) -> Task:
    return Task.of("world_summary", _prompt("summary", language), None, limits, _MOST_TOKENS)


def conflicts_task(limits: Limits) -> Task:
    schema = record(conflicts=array(record(new=INTEGER, canon=INTEGER), 5 * limits.small_model))
    return Task.of("world_conflicts", prompt(__package__, "conflicts"), schema, limits, _MOST_TOKENS)


def _prompt(name: str, language: str, **values: object) -> str:
    return prompt(__package__, f"{name}.{prompt_language(language)}", **values)
