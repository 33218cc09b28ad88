"""What the Supervisor and the editor are told after the shared context."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from roomy_core.language import guess_language
from roomy_core.llm import Message
from roomy_core.specialists import Specialist
from roomy_core.text import prompt, toml_resource
from roomy_orchestrator.specialists.choice import listing
from roomy_orchestrator.specialists.opinions import Opinion, synthesis, with_question

_prompt = partial(prompt, __package__)


def supervisor(available: Mapping[str, Specialist], required: Sequence[str], most: int) -> str:
    instruction = _prompt("supervisor", specialists=listing(available), most=most)
    return f"{instruction}\n\n{_prompt('required', ids=', '.join(required))}" if required else instruction


def editor(opinions: Sequence[Opinion], room: int) -> str:
    return synthesis(opinions, room) if opinions else _prompt("plain")


def examples(question: str, language: str) -> list[Message]:
    """Worked exchanges in the question's language, or in the novel's if the question does not tell."""
    return _examples(guess_language(question, language))


@cache
def _examples(language: str) -> list[Message]:
    messages = []
    for example in toml_resource(__package__, "prompts/examples.toml")[language]:
        messages += [
            Message(role="user", text=with_question(example.get("passage", ""), example["question"]).strip()),
            Message(role="assistant", text=example["reply"]),
        ]
    return messages
