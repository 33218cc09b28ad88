"""Starting an operation, and carrying a chat answer over."""

import asyncio
import re
from typing import Any

import orjson
from fastapi import APIRouter

from roomy_core.db import Row, Tx, select
from roomy_core.editorial import markup
from roomy_core.editorial.quotation import Marks
from roomy_core.editorial.results import Part, store_result
from roomy_core.editorial.tokens import BREAK, Token, text_of, tokenise, trimmed
from roomy_core.errors import Invalid, TooLarge
from roomy_core.prose import count_words
from roomy_core.tables.chat import conversations, messages
from roomy_core.tables.manuscript import chapters, scenes
from roomy_gateway.deps import Caller
from roomy_gateway.editorial.shapes import CarriedAnswer, Estimate, OperationRequest
from roomy_gateway.novels import queries
from roomy_gateway.novels.versions import check_base, keep_version
from roomy_gateway.runs.accept import IdempotencyKey, admitting, quote
from roomy_gateway.shapes import Accepted, Reply

router = APIRouter()

MOST_WORDS = 50_000
MOST_SCENES = 500
_SCENE = scenes.c["id", "chapter_id", "version_id", "words"]
# Citation markers, and the signs of Markdown's headings and block quotations.
_CHAT_MARKS = re.compile(r" ?\[[PE]?\d+\.\d+(?:\s?[,;–-]\s?[PE]?\d+\.\d+)*\]|^(?:#+ |> ?)", re.MULTILINE)


class Carried(Reply):
    result_id: str


@router.post("/runs", status_code=202)
async def start_editorial(
    novel_id: str, caller: Caller, body: OperationRequest, idempotency_key: IdempotencyKey = None
) -> Accepted:
    """The run's result has the `result_id`. No operation changes the manuscript."""
    async with admitting(caller, novel_id, key=idempotency_key, request=body.model_dump()) as admission:
        tx = admission.tx
        # Or a save could thin out the version between reading its id and sparing it.
        await queries.lock(tx, novel_id)
        work, words = await _work(tx, novel_id, body)
        if body.operation == "draft" and not body.instruction:
            raise Invalid("brief_required", "Say what should happen in the chapter.")
        for source in work["sources"]:
            await keep_version(tx, source["version_id"])
        await admission.start("editorial", work, words=words)
    return Accepted(run_id=admission.run_id)


@router.post("/estimate")
async def estimate_editorial(novel_id: str, caller: Caller, body: OperationRequest) -> Estimate:
    async with caller.read() as tx:
        await queries.require_novel(tx, novel_id)
        _, words = await _work(tx, novel_id, body)
    return Estimate(words=words, price=quote(caller, "editorial", words))


async def _work(tx: Tx, novel_id: str, body: OperationRequest) -> tuple[dict[str, Any], int]:
    """The run's input, and the words to be paid for."""
    work = body.model_dump(include={"operation", "chapter_id", "instruction", "specialists", "title", "words"})
    work |= {"target": "chapter", "sources": []}
    if body.chapter_id is not None:
        await tx.get(chapters, body.chapter_id, chapters.c.id, novel_id=novel_id)
    if body.operation == "draft":
        return work, body.words
    selection = body.selection and [body.selection.start, body.selection.end]
    if body.scene_id is not None:
        scene = await tx.get(scenes, body.scene_id, *_SCENE, scenes.c.text, novel_id=novel_id)
        check_base(scene, body.version_id)
        _check_size(scene.words, 1)
        work |= {"target": "selection" if selection else "scene", "chapter_id": scene.chapter_id}
        found, words = [scene], count_words(scene.text[slice(*selection)]) if selection else scene.words
    elif body.chapter_id is not None and not selection:
        written = select(scenes, *_SCENE).where(scenes.c.chapter_id == body.chapter_id, scenes.c.words > 0)
        found = list(await tx.all(written.order_by(scenes.c.position)))
        words = sum(scene.words for scene in found)
        _check_size(words, len(found))
    else:
        raise Invalid("no_target", "Choose a chapter, a scene, or a selection in a scene.")
    if not words:
        raise Invalid("nothing_to_edit", "There is no text here to work on.")
    work["sources"] = [{"scene_id": each.id, "version_id": each.version_id, "selection": selection} for each in found]
    return work, words


def _check_size(words: int, scene_count: int) -> None:
    if words > MOST_WORDS or scene_count > MOST_SCENES:
        detail = f"The Assistant works in up to {MOST_WORDS:,} words and {MOST_SCENES} scenes. Split this text first."
        raise TooLarge("text_too_long", detail, limit=MOST_WORDS)


@router.post("/answers", status_code=201)
async def carry_answer(novel_id: str, caller: Caller, body: CarriedAnswer) -> Carried:
    """Makes a chat answer a proposed version of a scene. It calls no model and costs nothing."""
    async with caller.read() as tx:
        scene = await queries.read_scene(tx, novel_id, body.scene_id)
        answer = await tx.get(
            messages, body.message_id, *messages.c["conversation_id", "status", "text"], role="assistant"
        )
        await tx.get(conversations, answer.conversation_id, conversations.c.id, novel_id=novel_id)
    if answer.status != "completed" and not body.text:
        raise Invalid("answer_incomplete", "This answer was stopped before its end. Select the part that you want.")
    _check_size(scene.words, 1)
    part = await asyncio.to_thread(_placed, scene, body.text or answer.text, body.placement)
    async with caller.write() as tx:
        await queries.lock(tx, novel_id)
        check_base(await tx.get(scenes, scene.id, scenes.c.version_id), scene.version_id)
        await keep_version(tx, scene.version_id)
        about = {"operation": "chat_answer", "target": "scene", "status": "proposed", "chapter_id": scene.chapter_id}
        return Carried(result_id=await store_result(tx, [part], novel_id=novel_id, **about))


def _placed(scene: Row, answer: str, placement: str) -> Part:
    tokens = tokenise(orjson.loads(scene.paragraphs))
    start, end = trimmed(tokens, 0, len(tokens))
    replaced = tokens[start:end] if placement == "replace" else []
    new = markup.read(_CHAT_MARKS.sub("", answer), replaced, Marks.of(text_of(tokens)))
    if not new:
        raise Invalid("nothing_to_edit", "There is no text here to work on.")
    if placement == "append" and start < end:
        start, new = end, [Token(BREAK), *new]
    return Part.of(scene.id, scene.version_id, tokens, (start, end), new)
