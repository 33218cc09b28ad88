"""The text of deleted scenes, to read, put back or erase."""

from fastapi import APIRouter, Response

from roomy_core.db import delete, select, update
from roomy_core.tables.manuscript import cuts
from roomy_gateway.deps import Caller
from roomy_gateway.novels import queries
from roomy_gateway.novels.layout import Layout
from roomy_gateway.novels.packed import pack_scene
from roomy_gateway.novels.rearranging import rearranged
from roomy_gateway.novels.shapes import Cut, CutText, Rearranged
from roomy_gateway.shapes import Limit, Page, latest_first, page

router = APIRouter(prefix="/novels/{novel_id}")


@router.get("/cuts")
async def list_cuts(caller: Caller, novel_id: str, limit: Limit = 100, cursor: str | None = None) -> Page[Cut]:
    """Scenes that were deleted, or left out by a new draft, latest first."""
    query = select(cuts, *(cuts.c[name] for name in Cut.model_fields)).filter_by(novel_id=novel_id)
    async with caller.read() as tx:
        await queries.require_novel(tx, novel_id)
        rows = await tx.all(latest_first(query, cuts.c.id, cursor, limit))
    return page([Cut.model_validate(row) for row in rows], limit, lambda cut: cut.id)


@router.get("/cuts/{cut_id}")
async def get_cut(caller: Caller, novel_id: str, cut_id: str) -> CutText:
    async with caller.read() as tx:
        return CutText.model_validate(await tx.get(cuts, cut_id, novel_id=novel_id))


@router.post("/cuts/{cut_id}/restore", response_model=Rearranged)
async def restore_cut(caller: Caller, novel_id: str, cut_id: str) -> Response:
    """Put it back at the end of its chapter or, if that is gone, in a new last chapter with the same title."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id, "restore")
        cut = await tx.get(cuts, cut_id, novel_id=novel_id)
        chapter = next((each for each in layout.chapters if each.id == cut.chapter_id), None)
        if chapter is None:
            chapter = layout.new_chapter(None, cut.chapter_title, "chapter", layout.chapters[-1].part)
            siblings = update(cuts).filter_by(novel_id=novel_id, chapter_id=cut.chapter_id)
            await tx.run(siblings.values(chapter_id=chapter.id))
        await tx.run(delete(cuts).filter_by(id=cut_id))
        return await rearranged(layout, await layout.new_scene(chapter, None, pack_scene(cut.paragraphs, cut.title)))


@router.delete("/cuts/{cut_id}", status_code=204)
async def delete_cut(caller: Caller, novel_id: str, cut_id: str) -> None:
    """Final."""
    async with caller.write() as tx:
        await tx.get(cuts, cut_id, cuts.c.id, novel_id=novel_id)
        await tx.run(delete(cuts).filter_by(id=cut_id))
