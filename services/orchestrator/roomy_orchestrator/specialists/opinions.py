"""What the specialists said: as it is saved, and as a synthesis is told of it."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from roomy_core.jobs import JobResult
from roomy_core.text import estimate_tokens, prompt
from roomy_orchestrator.context.markup import shortened
from roomy_orchestrator.specialists.choice import Consultation


class Opinion(NamedTuple):
    asked: Consultation
    result: JobResult

    def as_contribution(self) -> dict[str, Any]:
        asked = {"specialist": self.asked.id, "name": self.asked.name, "task": self.asked.task}
        return asked | {"status": self.result.status} | self.result.model_dump(exclude={"error"})


def synthesis(opinions: Sequence[Opinion], room: int) -> str:
    """The instruction to weigh them, in about `room` tokens."""
    share = (room - estimate_tokens(prompt(__package__, "synthesis", opinions=""))) // len(opinions) - 20
    blocks = []
    for asked, result in opinions:
        body = "This opinion did not arrive." if result.error else shortened(result.text, max(share, 50))
        attributes = f'specialist="{escape(asked.id)}" status="{result.status}"'
        blocks.append(f"<opinion {attributes}>\n{body.replace('</opinion', '< /opinion')}\n</opinion>")
    return prompt(__package__, "synthesis", opinions="\n".join(blocks))


def with_question(instruction: str, question: str) -> str:
    return f"{instruction}\n\n<question>\n{question}\n</question>"
