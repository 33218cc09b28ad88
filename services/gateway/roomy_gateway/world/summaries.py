"""Chapter summaries. Extraction writes them until the author does."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field, StringConstraints

from roomy_core import world
from roomy_core.db import Row
from roomy_core.errors import NotFound
from roomy_core.manuscript import OutlineChapter, read_outline
from roomy_core.summaries import is_authors, is_stale, read_sources, store_summaries
from roomy_gateway.deps import Caller
from roomy_gateway.novels.queries import require_novel
from roomy_gateway.shapes import Body, Page, Reply

router = APIRouter()


class ChapterSummary(Reply):
    chapter_id: str
    number: int | None
    title: str
    summary: str | None
    by_author: bool
    stale: bool = Field(description="The chapter has changed since the summary was written")


class SummaryChange(Body):
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=world.FACT_CHARACTERS)]


@router.get("/summaries")
async def list_chapter_summaries(novel_id: str, caller: Caller) -> Page[ChapterSummary]:
    """Every chapter but `matter`, in reading order."""
    async with caller.read() as tx:
        await require_novel(tx, novel_id)
        outline, sources = await read_outline(tx, novel_id), await read_sources(tx, novel_id)
    return Page(items=[_summary(each, sources.get(each.id)) for each in outline if each.kind != "matter"])


@router.put("/chapters/{chapter_id}/summary")
async def set_chapter_summary(novel_id: str, chapter_id: str, body: SummaryChange, caller: Caller) -> ChapterSummary:
    """No extraction replaces it. An empty text hands the chapter back to extraction."""
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        chapter = next((each for each in await read_outline(tx, novel_id) if each.id == chapter_id), None)
        if chapter is None:
            raise NotFound.of("chapter")
        chapter.summary = body.text or None
        await store_summaries(tx, novel_id, [chapter], by_author=True)
        return _summary(chapter, (await read_sources(tx, novel_id))[chapter_id])


def _summary(chapter: OutlineChapter, source: Row | None) -> ChapterSummary:
    return ChapterSummary(
        chapter_id=chapter.id,
        number=chapter.number,
        title=chapter.title,
        summary=chapter.summary,
        by_author=is_authors(chapter, source),
        stale=is_stale(chapter, source),
    )
