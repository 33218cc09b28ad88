from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError

from roomy_core.db import delete, update
from roomy_core.limits import UPLOAD_BYTES
from roomy_core.tables.manuscript import novels
from roomy_core.tables.runs import runs
from roomy_gateway.deps import Caller, Principal
from roomy_gateway.documents.model import Manuscript
from roomy_gateway.downloads import MEDIA_TYPES, attachment, streamed
from roomy_gateway.novels import (
    books,
    chapter_routes,
    cut_routes,
    draft_routes,
    queries,
    replace_routes,
    scene_routes,
    suggestion_routes,
    tasks,
    text_routes,
)
from roomy_gateway.novels.create import create_novel
from roomy_gateway.novels.offload import Job
from roomy_gateway.novels.packed import Packed, pack
from roomy_gateway.novels.shapes import (
    ImportedNovel,
    ImportNotice,
    NewNovel,
    Novel,
    NovelChange,
    NovelSummary,
)
from roomy_gateway.runs.ending import ending_runs
from roomy_gateway.shapes import Limit, Page, direct_reply, page
from roomy_gateway.uploads import file_in, form_body

router = APIRouter(tags=["novels"])
for part in (text_routes, chapter_routes, scene_routes, cut_routes, suggestion_routes, draft_routes, replace_routes):
    router.include_router(part.router)

_FILE_OR_TITLE = form_body()
_FILE_OR_TITLE["content"]["application/json"] = {"schema": NewNovel.model_json_schema()}


@router.post(
    "/novels",
    status_code=201,
    max_body_size=UPLOAD_BYTES,
    openapi_extra={"requestBody": _FILE_OR_TITLE},
    response_model=ImportedNovel,
)
async def add_novel(caller: Caller, request: Request) -> Response:
    """Import a DOCX, ODT, EPUB, Markdown or text `file`, or start an empty novel from a JSON `title`."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/"):
        try:
            new = NewNovel.model_validate_json(await request.body())
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        return await _store(caller, pack(Manuscript(new.title, [], new.language)))
    with closing(Job(tasks.read_book)) as job:
        async with request.form(max_files=1) as form:
            await books.put_upload(job, file_in(form, "manuscript"))
        results = await books.run(job)
        return await _store(caller, replace(next(results), chapters=results))


async def _store(caller: Principal, book: Packed) -> Response:
    async with caller.write() as tx:
        novel = await queries.read_novel(tx, await create_novel(tx, book))
    report = [ImportNotice.model_validate(notice).model_dump() for notice in book.report]
    return direct_reply(novel | {"report": report}, 201)


@router.get("/novels")
async def list_novels(caller: Caller, limit: Limit = 200, cursor: str | None = None) -> Page[NovelSummary]:
    """Newest first."""
    async with caller.read() as tx:
        found = await queries.list_summaries(tx, cursor, limit)
    return page([NovelSummary.model_validate(novel) for novel in found], limit, lambda novel: novel.id)


@router.get("/novels/{novel_id}", response_model=Novel)
async def get_novel(caller: Caller, novel_id: str) -> Response:
    async with caller.read() as tx:
        return direct_reply(await queries.read_novel(tx, novel_id))


@router.patch("/novels/{novel_id}", response_model=Novel)
async def change_novel(caller: Caller, novel_id: str, change: NovelChange) -> Response:
    async with caller.write() as tx:
        if values := change.model_dump(exclude_none=True):
            await queries.touch(tx, novel_id)
            await tx.run(update(novels).filter_by(id=novel_id).values(values))
        return direct_reply(await queries.read_novel(tx, novel_id))


@router.delete("/novels/{novel_id}", status_code=204)
async def delete_novel(caller: Caller, novel_id: str) -> None:
    """Final. The novel's World, conversations and reviews go with it."""
    async with ending_runs(caller, runs.c.novel_id == novel_id) as tx:
        await queries.lock(tx, novel_id)
        await tx.run(delete(novels).filter_by(id=novel_id))


@router.get("/novels/{novel_id}/export", response_class=Response)
async def export_novel(
    caller: Caller,
    novel_id: str,
    kind: Annotated[Literal["docx", "md", "txt"], Query(alias="format")] = "docx",
    separator: Annotated[str, Query(min_length=1, max_length=40)] = "* * *",
) -> Response:
    """The official text. `separator` is the line between two scenes."""
    with ExitStack() as stack:
        job = stack.enter_context(closing(Job(tasks.write_book)))
        # Keeps the libraries that write DOCX out of the gateway's memory.
        job.heavy = kind == "docx"
        async with caller.read() as tx:
            novel = await tx.get(novels, novel_id)
            job.put((novel.title, novel.language, kind, separator))
            await books.put_chapters(job, tx, novel_id)
        results = await books.run(job)
        return streamed(results, next(results), MEDIA_TYPES[kind], attachment(novel.title, kind), stack)
