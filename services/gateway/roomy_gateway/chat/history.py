"""A conversation's messages as the API gives them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Select

from roomy_core.db import Tx, select
from roomy_core.grounding import Citation, Reading
from roomy_core.jobs import Check
from roomy_core.tables.chat import contributions, messages
from roomy_core.tables.runs import runs
from roomy_gateway.runs.records import RunStatus
from roomy_gateway.schemas import Reply


class Usage(Reply):
    provider: str | None
    model: str | None
    input_tokens: int | None
    output_tokens: int | None


class Contribution(Usage):
    specialist: str
    name: str
    task: str
    status: Literal["completed", "unavailable"]
    text: str
    checks: list[Check] | None
    """What the Fact Checker was asked, and the sources that it found."""


class QuestionOptions(Reply):
    specialists: Sequence[str] = ()
    scene_id: str | None = None
    selection: str | None = None


class Message(Usage):
    id: str
    position: int
    role: Literal["user", "assistant"]
    text: str
    status: Literal["completed", "stopped"]
    path: Literal["chat_direct", "chat_synthesis"] | None
    created_at: datetime
    options: QuestionOptions | None
    citations: list[Citation] | None
    reading: Reading | None
    contributions: list[Contribution]
    run_id: str | None
    """A question's latest run, which tells a returning page what to follow or retry; or the run behind an answer."""
    run_status: RunStatus | None
    error_code: str | None
    error_detail: str | None


def of_conversation(conversation_id: str) -> Select[*tuple[Any, ...]]:
    """The query for `load`, to be ordered and limited by the caller."""
    return (
        select(messages, messages, runs.c.status.label("run_status"), runs.c.error_code, runs.c.error_detail)
        .outerjoin(runs, (runs.c.workspace_id == messages.c.workspace_id) & (runs.c.id == messages.c.run_id))
        .where(messages.c.conversation_id == conversation_id)
    )


async def load(tx: Tx, query: Select[*tuple[Any, ...]]) -> Sequence[Message]:
    rows = await tx.all(query)
    opinions = defaultdict(list)
    if synthesised := [row.id for row in rows if row.path == "chat_synthesis"]:
        theirs = select(contributions).where(contributions.c.message_id.in_(synthesised))
        for row in sorted(await tx.all(theirs), key=lambda row: row.position):
            opinions[row.message_id].append(row._asdict())
    return [Message.model_validate(row._asdict() | {"contributions": opinions[row.id]}) for row in rows]
