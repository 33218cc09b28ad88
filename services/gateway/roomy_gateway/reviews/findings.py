"""What an author does with a finding: call it deliberate, or go to its passage."""

import asyncio

from fastapi import APIRouter
from pydantic import Field
from rapidfuzz.fuzz import partial_ratio_alignment

from roomy_core.db import Row, Tx, delete, select
from roomy_core.evidence import locate
from roomy_core.ids import new_id
from roomy_core.quotes import find_quote
from roomy_core.reviews import Quotation, read_dismissals, same_finding
from roomy_core.tables.manuscript import scenes
from roomy_core.tables.reviews import review_dismissals, review_findings, reviews
from roomy_gateway.deps import Caller
from roomy_gateway.shapes import Page, Reply

router = APIRouter(prefix="/{review_id}/findings/{finding_id}")

# Out of 100: enough to recognise a passage that the author has begun to mend.
_RECOGNISABLE = 70


class QuotedPlace(Reply):
    """Where a quotation stands in today's manuscript. Offsets count code points."""

    scene_id: str | None = Field(description="Null if the words and their scene are both gone")
    start: int | None = Field(None, description="Null if the words are gone")
    end: int | None = None
    changed: bool = Field(False, description="The passage no longer reads as it is quoted")


@router.put("/dismissal", status_code=204)
async def dismiss_finding(novel_id: str, review_id: str, finding_id: str, caller: Caller) -> None:
    """Marks it as deliberate, in every review of this novel that quotes the same passages."""
    async with caller.write() as tx:
        finding = await _finding(tx, novel_id, review_id, finding_id)
        if not await _dismissals_of(tx, novel_id, finding):
            row = {"id": new_id(), "novel_id": novel_id, "kind": finding.kind, "quotations": finding.quotations}
            await tx.add(review_dismissals, row)


@router.delete("/dismissal", status_code=204)
async def restore_finding(novel_id: str, review_id: str, finding_id: str, caller: Caller) -> None:
    async with caller.write() as tx:
        ids = await _dismissals_of(tx, novel_id, await _finding(tx, novel_id, review_id, finding_id))
        await tx.run(delete(review_dismissals).where(review_dismissals.c.id.in_(ids)))


@router.get("/places")
async def list_finding_places(novel_id: str, review_id: str, finding_id: str, caller: Caller) -> Page[QuotedPlace]:
    """One for each quotation, followed through edits and moves."""
    async with caller.read() as tx:
        finding = await _finding(tx, novel_id, review_id, finding_id)
        return Page(items=[await _place(tx, novel_id, quotation) for quotation in finding.quotations])


async def _finding(tx: Tx, novel_id: str, review_id: str, finding_id: str) -> Row:
    await tx.get(reviews, review_id, reviews.c.id, novel_id=novel_id)
    return await tx.get(review_findings, finding_id, review_id=review_id)


async def _dismissals_of(tx: Tx, novel_id: str, finding: Row) -> list[str]:
    return [dismissal.id for dismissal in await read_dismissals(tx, novel_id) if same_finding(finding, dismissal)]


async def _place(tx: Tx, novel_id: str, quotation: Quotation) -> QuotedPlace:
    async def text_of(scene_id: str) -> str | None:
        text: str | None = await tx.scalar(select(scenes, scenes.c.text).filter_by(id=scene_id, novel_id=novel_id))
        return text

    words, scene_id, start = quotation["text"], quotation["scene_id"], quotation["start"]
    text = await text_of(scene_id)
    if text and text[start:].startswith(words):
        return QuotedPlace(scene_id=scene_id, start=start, end=start + len(words))
    if text and (span := await asyncio.to_thread(find_quote, text, words)):
        return QuotedPlace(scene_id=scene_id, start=span[0], end=span[1])
    if moved := (await locate(tx, novel_id, [words])).get(words):
        start = (await text_of(moved.scene_id) or "").find(moved.quote)
        return QuotedPlace(scene_id=moved.scene_id, start=start, end=start + len(moved.quote))
    if text and (like := await asyncio.to_thread(partial_ratio_alignment, words, text, score_cutoff=_RECOGNISABLE)):
        return QuotedPlace(scene_id=scene_id, start=like.dest_start, end=like.dest_end, changed=True)
    return QuotedPlace(scene_id=None if text is None else scene_id, changed=True)
