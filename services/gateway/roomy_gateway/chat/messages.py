from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field
from sqlalchemy import bindparam

from roomy_core.db import select, update
from roomy_core.errors import Invalid, TooLarge
from roomy_core.ids import new_id
from roomy_core.limits import MESSAGE_CHARACTERS
from roomy_core.tables.chat import conversations, messages
from roomy_core.tables.manuscript import novels, scenes
from roomy_core.tables.schema import now
from roomy_gateway.chat import transcript
from roomy_gateway.chat.queries import find_conversation, messages_of, read_messages
from roomy_gateway.chat.shapes import Message
from roomy_gateway.chat.titles import title_of, wants_title
from roomy_gateway.deps import Caller
from roomy_gateway.downloads import attachment
from roomy_gateway.runs.accept import Admission, IdempotencyKey, admitting
from roomy_gateway.shapes import Accepted, Body, Limit, Page, page

router = APIRouter(prefix="/novels/{novel_id}/conversations/{conversation_id}")

_EXPORT_PAGE = 1000
_CONVERSATION = update(conversations).where(conversations.c.id == bindparam("conversation"))


class Question(Body):
    text: str
    specialists: Annotated[list[Annotated[str, Field(max_length=60)]], Field(max_length=50)] | None = None
    """Consulted whatever the Supervisor decides, if they are available."""
    scene_id: str | None = None
    """The scene that the author has open."""
    selection: str | None = None
    """The passage that the question is about."""

    def check(self) -> None:
        if not self.text.strip():
            raise Invalid("empty_message", "The message is empty.")
        for noun, text in (("message", self.text), ("selection", self.selection or "")):
            if len(text) > MESSAGE_CHARACTERS:
                detail = f"The {noun} has {len(text):,} characters, and the limit is {MESSAGE_CHARACTERS:,}."
                raise TooLarge("message_too_long", detail, limit=MESSAGE_CHARACTERS)


@router.post("/messages", status_code=202)
async def send_message(
    novel_id: str, conversation_id: str, body: Question, caller: Caller, idempotency_key: IdempotencyKey = None
) -> Accepted:
    """Saves the question and starts its answer. With a cookie, `novel_id` is the novel that the page was made for."""
    body.check()
    request = body.model_dump(exclude_none=True)
    options = {name: value for name, value in request.items() if name != "text" and value}
    async with admitting(caller, novel_id, conversation_id, key=idempotency_key, request=request) as admission:
        tx, position = admission.tx, admission.conversation.message_count
        if body.scene_id:
            await tx.get(scenes, body.scene_id, scenes.c.id, novel_id=novel_id)
        await admission.start("chat", options | {"position": position})
        question = {"role": "user", "text": body.text, "options": options or None, "run_id": admission.run_id}
        await tx.add(messages, question | {"id": new_id(), "conversation_id": conversation_id, "position": position})
        title = await _new_title(admission, body.text)
        await tx.run(_CONVERSATION, conversation=conversation_id, message_count=position + 1, updated_at=now(), **title)
    return Accepted(run_id=admission.run_id)


async def _new_title(admission: Admission, question: str) -> dict[str, str]:
    conversation = admission.conversation
    if not wants_title(conversation.title, conversation.named_by_author):
        return {}
    if conversation.message_count:
        asked = select(messages, messages.c.text).filter_by(conversation_id=conversation.id, role="user")
        question = await admission.tx.scalar(asked.order_by(messages.c.position).limit(1))
    return {"title": title_of(question)}


@router.get("/messages")
async def list_messages(
    novel_id: str,
    conversation_id: str,
    caller: Caller,
    limit: Limit = 200,
    cursor: Annotated[int | None, Query(ge=0, lt=2**31)] = None,
    latest: bool = False,
) -> Page[Message]:
    """Oldest first. With `latest`, the first page is the conversation's end, and `next` leads backwards."""
    position = messages.c.position
    query = messages_of(conversation_id).order_by(position.desc() if latest else position)
    if cursor is not None:
        query = query.where(position < cursor if latest else position > cursor)
    async with caller.read() as tx:
        await find_conversation(tx, novel_id, conversation_id)
        found = page(await read_messages(tx, query.limit(limit + 1)), limit, lambda last: str(last.position))
    if latest:
        found.items.reverse()
    return found


@router.get("/export", response_class=Response)
async def export_conversation(
    novel_id: str,
    conversation_id: str,
    caller: Caller,
    kind: Annotated[Literal["md", "txt"], Query(alias="format")] = "md",
) -> Response:
    ordered = messages_of(conversation_id).order_by(messages.c.position)
    said: list[Message] = []
    async with caller.read() as tx:
        conversation = await find_conversation(tx, novel_id, conversation_id)
        for start in range(0, conversation.message_count, _EXPORT_PAGE):
            said += await read_messages(tx, ordered.where(messages.c.position.between(start, start + _EXPORT_PAGE - 1)))
        language = (await tx.get(novels, novel_id, novels.c.language)).language
    return Response(
        transcript.render(conversation.title, said, language, markdown=kind == "md"),
        media_type="text/markdown" if kind == "md" else "text/plain",
        headers=attachment(conversation.title, kind),
    )
