"""What is known of a run from its rows alone."""

from sqlalchemy import bindparam

from roomy_core import events
from roomy_core.db import Row, Tx, select
from roomy_core.tables.calls import llm_calls
from roomy_core.tables.chat import contributions, messages
from roomy_core.tables.runs import runs
from roomy_gateway.runs.shapes import LlmCall

_CALLS = (
    select(llm_calls).where(llm_calls.c.run_id == bindparam("run")).order_by(llm_calls.c.started_at, llm_calls.c.id)
)
_ANSWER = select(messages, messages.c.text).where(messages.c.id == bindparam("message"))
_OPINIONS = (
    select(contributions, *contributions.c["specialist", "task", "status", "text"])
    .where(contributions.c.message_id == bindparam("message"))
    .order_by(contributions.c.position)
)
DESCRIBED = runs.c[
    "id", "kind", "status", "novel_id", "conversation_id", "attempt", "error_code", "error_detail", "result"
]


async def calls_of(tx: Tx, run_id: str) -> list[LlmCall]:
    return [LlmCall.model_validate(row) for row in await tx.all(_CALLS, run=run_id)]


async def snapshot(tx: Tx, run: Row) -> list[events.Event]:
    """The events that replace whatever a client has seen of an ended run."""
    thread = run.conversation_id or run.novel_id
    told = [events.started(run.id, thread)]
    told += [events.custom("llm_call", call.model_dump()) for call in await calls_of(tx, run.id)]
    if run.status == "failed":
        return [*told, events.failed(run.error_code, run.error_detail)]
    result = run.result or {}
    message_id, text = result.get("message_id", run.id), result.get("text")
    if "message_id" in result:
        text = await tx.scalar(_ANSWER, message=message_id)
        for row in await tx.all(_OPINIONS, message=message_id):
            told.append(events.specialist_started(run.id, row.specialist, row.task))
            told.append(
                events.specialist_ended(run.id, row.specialist, row.text if row.status == "completed" else None)
            )
    if text:
        told += [events.text_start(message_id), events.text(message_id, text), events.text_end(message_id)]
    return [*told, events.finished(run.id, thread, run.status, run.result)]
