"""Starting an extraction, and saying beforehand how much it would read."""

from fastapi import APIRouter
from pydantic import Field

from roomy_core.manuscript import read_outline
from roomy_core.summaries import needs_summary, read_readings, read_sources, unread_scenes
from roomy_core.tables.chat import conversations
from roomy_core.tables.manuscript import novels
from roomy_gateway.deps import Caller
from roomy_gateway.runs.accept import IdempotencyKey, admitting
from roomy_gateway.schemas import Accepted, Body, Reply
from roomy_gateway.world.shapes import Ref

router = APIRouter()


class ExtractionRequest(Body):
    conversation_id: Ref | None = Field(None, description="Left out, the manuscript is read")


class Unread(Reply):
    scenes: int = Field(description="New or changed since extraction last read them")
    words: int
    summaries: int = Field(description="Chapters whose summary is missing or out of date")


@router.post("/extractions", status_code=202)
async def start_extraction(
    novel_id: str, caller: Caller, body: ExtractionRequest | None = None, idempotency_key: IdempotencyKey = None
) -> Accepted:
    """Proposes entities and facts, and summarises chapters. It reads only what no earlier run has read."""
    work = (body or ExtractionRequest()).model_dump()
    # The run belongs to no conversation, so the author can go on asking questions in the one that it reads.
    async with admitting(caller, novel_id, key=idempotency_key, request=work) as admission:
        if work["conversation_id"]:
            await admission.tx.get(conversations, work["conversation_id"], conversations.c.id, novel_id=novel_id)
        await admission.start("extraction", work)
    return Accepted(run_id=admission.run_id)


@router.get("/extractions/unread")
async def get_unread(novel_id: str, caller: Caller) -> Unread:
    async with caller.read() as tx:
        await tx.get(novels, novel_id, novels.c.id)
        outline = await read_outline(tx, novel_id)
        readings, sources = await read_readings(tx, novel_id), await read_sources(tx, novel_id)
    unread = [scene for chapter in outline for scene in unread_scenes(chapter, readings)]
    return Unread(
        scenes=len(unread),
        words=sum(scene.words for scene in unread),
        summaries=sum(needs_summary(chapter, sources.get(chapter.id)) for chapter in outline),
    )
