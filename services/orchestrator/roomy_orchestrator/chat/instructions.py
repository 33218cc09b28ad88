"""What each role is told after the shared context."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache, partial
from html import escape
from typing import Any

from roomy_core.jobs import JobResult
from roomy_core.language import guess_language
from roomy_core.llm import TEXT, Message, record
from roomy_core.specialists import Specialist
from roomy_core.text import estimate_tokens, prompt, resource
from roomy_orchestrator.chat.choice import Consultation

_prompt = partial(prompt, __package__)


def with_question(instruction: str, question: str) -> str:
    return f"{instruction}\n\n<question>\n{question}\n</question>"


def supervisor(available: Iterable[Specialist], required: Sequence[str], most: int) -> str:
    roster = "\n".join(f"- {specialist.id}: {specialist.field}" for specialist in available)
    instruction = _prompt("supervisor", specialists=roster, most=most)
    return f"{instruction}\n\n{_prompt('required', ids=', '.join(required))}" if required else instruction


def supervisor_schema(only: Sequence[str] = ()) -> dict[str, Any]:
    """`only` confines the ids, for a small model. A larger one's unknown id is dropped, not made a failed call."""
    entry = record(id={**TEXT, "enum": list(only)} if only else TEXT, task=TEXT)
    return record(specialists={"type": "array", "items": entry}, direct_answer=TEXT)


def examples(question: str, language: str) -> list[Message]:
    """Worked exchanges in the question's language, or in the novel's if the question does not tell."""
    return _examples(guess_language(question, language))


@cache
def _examples(language: str) -> list[Message]:
    messages = []
    for example in tomllib.loads(resource(__package__, "prompts/examples.toml"))[language]:
        messages += [
            Message(role="user", text=with_question(example.get("passage", ""), example["question"]).strip()),
            Message(role="assistant", text=example["reply"]),
        ]
    return messages


def synthesis(consultations: Sequence[Consultation], results: Sequence[JobResult], room: int) -> str:
    """The opinions share `room` tokens."""
    if not consultations:
        return _prompt("plain")
    share = (room - estimate_tokens(_prompt("synthesis", opinions=""))) // len(consultations) - 20
    opinions = []
    for consultation, result in zip(consultations, results, strict=True):
        body = "This opinion did not arrive." if result.error else _shorten(result.text, max(share, 50))
        attributes = f'specialist="{escape(consultation.id)}" status="{result.status}"'
        opinions.append(f"<opinion {attributes}>\n{body.replace('</opinion', '< /opinion')}\n</opinion>")
    return _prompt("synthesis", opinions="\n".join(opinions))


def _shorten(text: str, tokens: int) -> str:
    needed = estimate_tokens(text)
    return text if needed <= tokens else text[: len(text) * tokens // needed].rsplit(" ", 1)[0] + " […]"
