from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks
from pydantic import StringConstraints
from sqlalchemy import literal, tuple_

from roomy_core.db import Row, delete, select, update
from roomy_core.errors import Invalid, NotFound
from roomy_core.ids import new_id
from roomy_core.tables.chat import conversations
from roomy_core.tables.manuscript import chapters, novels
from roomy_core.tables.runs import runs
from roomy_core.tables.schema import Timestamp
from roomy_gateway.chat.queries import find_conversation
from roomy_gateway.chat.search import search
from roomy_gateway.chat.titles import GENERIC
from roomy_gateway.deps import Caller
from roomy_gateway.novels.queries import require_novel
from roomy_gateway.runs.ending import ending_runs
from roomy_gateway.shapes import Body, Limit, Page, Reply, Search, page

router = APIRouter(prefix="/novels/{novel_id}/conversations")

Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Conversation(Reply):
    id: str
    novel_id: str
    title: str
    as_of_chapter_id: str | None
    message_count: int
    created_at: datetime
    updated_at: datetime


class NewConversation(Body):
    title: Title | None = None
    as_of_chapter_id: str | None = None
    """Makes it a first reader's conversation: nothing from after this chapter reaches any prompt."""


class Renaming(Body):
    title: Title


@router.post("", status_code=201)
async def create_conversation(novel_id: str, caller: Caller, body: NewConversation | None = None) -> Conversation:
    body = body or NewConversation()
    async with caller.write() as tx:
        novel = await tx.first(select(novels, novels.c.language).filter_by(id=novel_id).with_for_update(read=True))
        if novel is None:
            raise NotFound.of("novel")
        if body.as_of_chapter_id is not None:
            await tx.get(chapters, body.as_of_chapter_id, chapters.c.id, novel_id=novel_id)
        row = {
            "id": new_id(),
            "novel_id": novel_id,
            "title": body.title or GENERIC.get(novel.language, GENERIC["en"]),
            "named_by_author": body.title is not None and body.title not in GENERIC.values(),
            "as_of_chapter_id": body.as_of_chapter_id,
        }
        await tx.add(conversations, row)
        return Conversation.model_validate(await tx.get(conversations, str(row["id"])))


@router.get("")
async def list_conversations(
    novel_id: str,
    caller: Caller,
    later: BackgroundTasks,
    q: Search = "",
    limit: Limit = 50,
    cursor: str = "",
) -> Page[Conversation]:
    """Latest first. `q` keeps those whose title or any message holds that text, in any letter case."""
    order = conversations.c.updated_at, conversations.c.id
    query = select(conversations).filter_by(novel_id=novel_id).order_by(*(c.desc() for c in order))
    if cursor:
        updated_at, row_id = _parse_cursor(cursor)
        query = query.where(tuple_(*order) < tuple_(literal(updated_at, Timestamp), literal(row_id)))
    async with caller.read() as tx:
        await require_novel(tx, novel_id)
        if phrase := q.strip():
            rows: Sequence[Row] = await search(caller, tx, later, novel_id, query, phrase, limit + 1)
        else:
            rows = await tx.all(query.limit(limit + 1))
    found = [Conversation.model_validate(row) for row in rows]
    return page(found, limit, lambda last: f"{last.updated_at:%Y%m%dT%H%M%S.%fZ}_{last.id}")


@router.get("/{conversation_id}")
async def get_conversation(novel_id: str, conversation_id: str, caller: Caller) -> Conversation:
    async with caller.read() as tx:
        return Conversation.model_validate(await find_conversation(tx, novel_id, conversation_id))


@router.patch("/{conversation_id}")
async def rename_conversation(novel_id: str, conversation_id: str, body: Renaming, caller: Caller) -> Conversation:
    rename = update(conversations).filter_by(id=conversation_id, novel_id=novel_id)
    async with caller.write() as tx:
        await tx.run(rename.values(title=body.title, named_by_author=True))
        return Conversation.model_validate(await find_conversation(tx, novel_id, conversation_id))


@router.delete("/{conversation_id}", status_code=204)
async def delete_conversation(novel_id: str, conversation_id: str, caller: Caller) -> None:
    """Final. The novel and its World stay as they are."""
    async with ending_runs(caller, runs.c.conversation_id == conversation_id) as tx:
        await find_conversation(tx, novel_id, conversation_id)
        await tx.run(delete(conversations).filter_by(id=conversation_id))


def _parse_cursor(cursor: str) -> tuple[datetime, str]:
    moment, _, row_id = cursor.partition("_")
    try:
        return datetime.strptime(moment, "%Y%m%dT%H%M%S.%fZ").replace(tzinfo=UTC), row_id
    except ValueError:
        raise Invalid("invalid_cursor", "`cursor` must be the `next` of an earlier page.") from None
