"""Starting an extraction, and saying beforehand how much it would read."""

import asyncio
from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from roomy_core.db import Tx
from roomy_core.manuscript import read_outline
from roomy_core.prose import count_words
from roomy_core.summaries import needs_summary, read_readings, read_sources, unread_messages, unread_scenes
from roomy_gateway.deps import Caller, Principal
from roomy_gateway.novels.queries import require_novel
from roomy_gateway.runs.accept import IdempotencyKey, admitting, quote
from roomy_gateway.shapes import Accepted, Body, Reply
from roomy_gateway.world.shapes import Ref

router = APIRouter()


class ExtractionRequest(Body):
    conversation_id: Ref | None = Field(None, description="Left out, the manuscript is read")


class Unread(Reply):
    scenes: int = Field(description="New or changed since extraction last read them")
    words: int
    summaries: int = Field(description="Chapters whose summary is missing or out of date")
    price: int | None = Field(description="In credits; null when they are off")


@router.post("/extractions", status_code=202)
async def start_extraction(
    novel_id: str, caller: Caller, body: ExtractionRequest | None = None, idempotency_key: IdempotencyKey = None
) -> Accepted:
    """Proposes entities and facts, and summarises chapters. It reads only what no earlier run has read."""
    work = (body or ExtractionRequest()).model_dump()
    # The run belongs to no conversation, so the author can go on asking questions in the one that it reads.
    async with admitting(caller, novel_id, key=idempotency_key, request=work) as admission:
        await admission.start("extraction", work, words=await words_left(caller, admission.tx, novel_id, work))
    return Accepted(run_id=admission.run_id)


@router.get("/extractions/unread")
async def get_unread(novel_id: str, caller: Caller, conversation_id: Ref | None = None) -> Unread:
    async with caller.read() as tx:
        await require_novel(tx, novel_id)
        return await _unread(caller, tx, novel_id, conversation_id)


async def words_left(caller: Principal, tx: Tx, novel_id: str, work: Mapping[str, Any]) -> int:
    return (await _unread(caller, tx, novel_id, work["conversation_id"])).words


async def _unread(caller: Principal, tx: Tx, novel_id: str, conversation_id: str | None) -> Unread:
    if conversation_id:
        rows = await unread_messages(tx, novel_id, conversation_id)
        words = await asyncio.to_thread(sum, (count_words(row.text) for row in rows))
        return Unread(scenes=0, words=words, summaries=0, price=quote(caller, "extraction", words))
    outline = await read_outline(tx, novel_id)
    readings, sources = await read_readings(tx, novel_id), await read_sources(tx, novel_id)
    unread = [scene for chapter in outline for scene in unread_scenes(chapter, readings)]
    words = sum(scene.words for scene in unread)
    return Unread(
        scenes=len(unread),
        words=words,
        summaries=sum(needs_summary(chapter, sources.get(chapter.id)) for chapter in outline),
        price=quote(caller, "extraction", words),
    )
