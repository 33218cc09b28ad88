import asyncio

from fastapi import APIRouter, Response

from roomy_core.db import delete, select
from roomy_core.errors import Conflict, NotFound
from roomy_core.tables.editorial import editorial_parts, editorial_results
from roomy_core.tables.manuscript import novels
from roomy_gateway.deps import Caller
from roomy_gateway.downloads import MEDIA_TYPES, attachment
from roomy_gateway.editorial import deciding, starting
from roomy_gateway.editorial.shapes import EditorialResult, ResultPart, ResultSummary
from roomy_gateway.editorial.stored import StoredPart, read_result
from roomy_gateway.novels.queries import require_novel
from roomy_gateway.shapes import Limit, Page, direct_reply, latest_first, page

router = APIRouter(prefix="/novels/{novel_id}/editorial", tags=["editorial"])
router.include_router(starting.router)
router.include_router(deciding.router)

_DOCX = MEDIA_TYPES["docx"]
_results, _parts = editorial_results.c, editorial_parts.c
_FIRST_SCENE = select(editorial_parts, _parts.scene_id).where(_parts.result_id == _results.id, _parts.position == 0)
_SUMMARIES = select(
    editorial_results,
    *(_results[name] for name in ResultSummary.model_fields if name in _results),
    _FIRST_SCENE.scalar_subquery().label("scene_id"),
)


@router.get("/results")
async def list_editorial_results(
    novel_id: str, caller: Caller, scene_id: str = "", limit: Limit = 50, cursor: str = ""
) -> Page[ResultSummary]:
    """Latest first."""
    query = _SUMMARIES.where(_results.novel_id == novel_id)
    if scene_id:
        query = query.where(_results.id.in_(select(editorial_parts, _parts.result_id).filter_by(scene_id=scene_id)))
    async with caller.read() as tx:
        await require_novel(tx, novel_id)
        rows = await tx.all(latest_first(query, _results.id, cursor, limit))
    return page([ResultSummary.model_validate(row) for row in rows], limit, lambda result: result.id)


@router.get("/results/{result_id}", response_model=EditorialResult)
async def get_editorial_result(novel_id: str, result_id: str, caller: Caller) -> Response:
    async with caller.read() as tx:
        result, parts = await read_result(tx, novel_id, result_id)
    stale = [part for part in parts if part.state != "current" and result.status == "proposed"]
    return direct_reply(
        {name: getattr(result, name) for name in EditorialResult.model_fields if name in _results}
        | {
            "scene_id": parts[0].scene_id if parts else None,
            "parts": [{name: getattr(part, name) for name in ResultPart.model_fields} for part in parts],
            "unfit": await asyncio.to_thread(_unfit, stale) if stale else [],
        }
    )


def _unfit(parts: list[StoredPart]) -> list[int]:
    return sorted(number for part in parts for number in {*part.numbers}.difference(part.fitting()))


@router.get("/results/{result_id}/export", response_class=Response, responses={200: {"content": {_DOCX: {}}}})
async def export_proposal(novel_id: str, result_id: str, caller: Caller) -> Response:
    """The text that the proposal was made from, with each change tracked."""
    from roomy_gateway.editorial.tracked import write_tracked

    async with caller.read() as tx:
        novel = await tx.get(novels, novel_id, novels.c.title, novels.c.language)
        result, parts = await read_result(tx, novel_id, result_id)
    if result.status in ("completed", "stopped"):
        raise Conflict("not_proposed", "Only a proposed version has changes to track.")
    title = result.title or novel.title
    data = await asyncio.to_thread(write_tracked, title, novel.language, [part.segments for part in parts])
    return Response(data, media_type=_DOCX, headers=attachment(f"{result.created_at:%Y-%m-%d %H.%M} {title}", "docx"))


@router.delete("/results/{result_id}", status_code=204)
async def delete_editorial_result(novel_id: str, result_id: str, caller: Caller) -> None:
    async with caller.write() as tx:
        if not await tx.run(delete(editorial_results).filter_by(id=result_id, novel_id=novel_id)):
            raise NotFound.of("result")
