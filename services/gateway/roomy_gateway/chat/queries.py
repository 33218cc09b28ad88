"""Reading a conversation and its messages."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Select

from roomy_core.db import Row, Tx, select
from roomy_core.errors import NotFound
from roomy_core.tables.chat import contributions, conversations, messages
from roomy_core.tables.runs import runs
from roomy_gateway.chat.shapes import Message
from roomy_gateway.novels.queries import require_novel


async def find_conversation(tx: Tx, novel_id: str, conversation_id: str) -> Row:
    row = await tx.first(select(conversations).filter_by(id=conversation_id, novel_id=novel_id))
    if row is None:
        await require_novel(tx, novel_id)
        raise NotFound.of("conversation")
    return row


def messages_of(conversation_id: str) -> Select[*tuple[Any, ...]]:
    """The query for `read_messages`, to be ordered and limited by the caller."""
    return (
        select(messages, messages, runs.c.status.label("run_status"), runs.c.error_code, runs.c.error_detail)
        .outerjoin(runs, (runs.c.workspace_id == messages.c.workspace_id) & (runs.c.id == messages.c.run_id))
        .where(messages.c.conversation_id == conversation_id)
    )


async def read_messages(tx: Tx, query: Select[*tuple[Any, ...]]) -> Sequence[Message]:
    rows = await tx.all(query)
    opinions = defaultdict(list)
    if synthesised := [row.id for row in rows if row.path == "chat_synthesis"]:
        theirs = select(contributions).where(contributions.c.message_id.in_(synthesised))
        for row in sorted(await tx.all(theirs), key=lambda row: row.position):
            opinions[row.message_id].append(row._asdict())
    return [Message.model_validate(row._asdict() | {"contributions": opinions[row.id]}) for row in rows]
