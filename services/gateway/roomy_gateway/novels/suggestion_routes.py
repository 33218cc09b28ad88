"""Where a long chapter might be divided, such as the only one of a file without headings."""

import asyncio
from collections.abc import Sequence

import orjson
from fastapi import APIRouter

from roomy_core.db import Row
from roomy_core.prose import paragraph_text
from roomy_core.tables.manuscript import chapters
from roomy_gateway.deps import Caller
from roomy_gateway.documents.model import Chapter, Scene
from roomy_gateway.novels import queries
from roomy_gateway.shapes import Page, Reply

router = APIRouter()

_OPENING = 160


class SuggestedSplit(Reply):
    """With an `offset` of 0 the chapter is split at that scene; otherwise the scene is split, on `version_id`."""

    scene_id: str
    version_id: str
    offset: int
    opening: str


def _suggest(rows: Sequence[Row]) -> list[SuggestedSplit]:
    from roomy_gateway.documents.structure.report import suggested_splits

    texts = [Scene(orjson.loads(row.paragraphs)) for row in rows]
    wanted = {place for notice in suggested_splits(Chapter("", texts)) for place in notice.paragraphs}
    found, place = [], 0
    for row, scene in zip(rows, texts, strict=True):
        offset = 0
        for text in map(paragraph_text, scene.paragraphs):
            if place in wanted and (opening := text[:_OPENING].strip()):
                found.append(SuggestedSplit(scene_id=row.id, version_id=row.version_id, offset=offset, opening=opening))
            place, offset = place + 1, offset + len(text) + 2
    return found


@router.get("/novels/{novel_id}/chapters/{chapter_id}/suggested-splits")
async def suggest_splits(caller: Caller, novel_id: str, chapter_id: str) -> Page[SuggestedSplit]:
    """At scene breaks, lines that look like titles and leaps in time. No model is called."""
    async with caller.read() as tx:
        await tx.get(chapters, chapter_id, chapters.c.id, novel_id=novel_id)
        rows = await queries.read_scenes(tx, novel_id, chapter_id)
    return Page(items=await asyncio.to_thread(_suggest, rows))
