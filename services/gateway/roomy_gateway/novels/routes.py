import asyncio
from typing import Annotated, Any, Literal
from urllib.parse import quote

import orjson
from fastapi import APIRouter, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.datastructures import UploadFile

from roomy_core.db import delete, update
from roomy_core.errors import Invalid
from roomy_core.limits import UPLOAD_BYTES
from roomy_core.manuscript import read_outline
from roomy_core.tables.manuscript import chapters, novels
from roomy_gateway.deps import Caller
from roomy_gateway.documents.model import Chapter, Manuscript, Scene
from roomy_gateway.documents.reading import read_manuscript
from roomy_gateway.documents.writing import MEDIA_TYPES, write_manuscript
from roomy_gateway.novels import queries
from roomy_gateway.novels.create import create_novel
from roomy_gateway.novels.packed import pack
from roomy_gateway.novels.schemas import (
    ChapterText,
    ImportedNovel,
    NewNovel,
    Novel,
    NovelChange,
    NovelSummary,
    SceneText,
)
from roomy_gateway.schemas import Limit, Page, page

router = APIRouter(tags=["novels"])

_FILE = {"type": "object", "required": ["file"], "properties": {"file": {"type": "string", "format": "binary"}}}
_FILE_OR_TITLE = {
    "requestBody": {
        "required": True,
        "content": {
            "multipart/form-data": {"schema": _FILE},
            "application/json": {"schema": NewNovel.model_json_schema()},
        },
    }
}


@router.post("/novels", status_code=201, max_body_size=UPLOAD_BYTES, openapi_extra=_FILE_OR_TITLE)
async def add_novel(caller: Caller, request: Request) -> ImportedNovel:
    """Import a DOCX, ODT, EPUB, Markdown or text `file`, or start an empty novel from a JSON `title`."""
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        async with request.form(max_files=1) as form:
            file = form.get("file")
            if not isinstance(file, UploadFile):
                raise Invalid("file_missing", "Send the manuscript as a form field named `file`.")
            data, name = await file.read(), file.filename or ""
            book = await asyncio.to_thread(lambda: pack(read_manuscript(data, name)))
    else:
        try:
            new = NewNovel.model_validate_json(await request.body())
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        book = pack(Manuscript(new.title, [], new.language))
    async with caller.write() as tx:
        novel = await queries.read_novel(tx, await create_novel(tx, book))
    return ImportedNovel.model_validate(novel | {"report": book.report})


@router.get("/novels")
async def list_novels(caller: Caller, limit: Limit = 200, cursor: str | None = None) -> Page[NovelSummary]:
    """Newest first."""
    async with caller.read() as tx:
        found = await queries.list_summaries(tx, cursor, limit + 1)
    return page([NovelSummary.model_validate(novel) for novel in found], limit, lambda novel: novel.id)


@router.get("/novels/{novel_id}")
async def get_novel(caller: Caller, novel_id: str) -> Novel:
    async with caller.read() as tx:
        return Novel.model_validate(await queries.read_novel(tx, novel_id))


@router.patch("/novels/{novel_id}")
async def change_novel(caller: Caller, novel_id: str, change: NovelChange) -> Novel:
    async with caller.write() as tx:
        if values := change.model_dump(exclude_none=True):
            await queries.touch(tx, novel_id)
            await tx.run(update(novels).filter_by(id=novel_id).values(values))
        return Novel.model_validate(await queries.read_novel(tx, novel_id))


@router.delete("/novels/{novel_id}", status_code=204)
async def delete_novel(caller: Caller, novel_id: str) -> None:
    """Final. The novel's World, conversations and reviews go with it."""
    async with caller.write() as tx:
        await tx.get(novels, novel_id, novels.c.id)
        await tx.run(delete(novels).filter_by(id=novel_id))


@router.get("/novels/{novel_id}/export", response_class=Response)
async def export_novel(
    caller: Caller,
    novel_id: str,
    kind: Annotated[Literal["docx", "md", "txt"], Query(alias="format")] = "docx",
    separator: Annotated[str, Query(min_length=1, max_length=40)] = "* * *",
) -> Response:
    """The official text. `separator` is the line between two scenes."""
    async with caller.read() as tx:
        novel = await tx.get(novels, novel_id)
        manuscript = Manuscript(novel.title, [], novel.language)
        for chapter in await read_outline(tx, novel_id):
            rows = await queries.read_scenes(tx, novel_id, chapter.id)
            texts = [Scene(orjson.loads(row.paragraphs), row.title) for row in rows]
            chapter_kind: Any = chapter.kind
            manuscript.chapters.append(Chapter(chapter.title, texts, chapter_kind, chapter.part))
    data = await asyncio.to_thread(write_manuscript, manuscript, kind, separator=separator)
    disposition = f"attachment; filename*=UTF-8''{quote(novel.title[:100], safe='')}.{kind}"
    return Response(data, media_type=MEDIA_TYPES[kind], headers={"Content-Disposition": disposition})


@router.get("/novels/{novel_id}/chapters/{chapter_id}")
async def get_chapter(caller: Caller, novel_id: str, chapter_id: str) -> ChapterText:
    async with caller.read() as tx:
        chapter = await tx.get(chapters, chapter_id, novel_id=novel_id)
        number = await queries.chapter_number(tx, chapter)
        rows = await queries.read_scenes(tx, novel_id, chapter_id)
    texts = [queries.with_paragraphs(row) for row in rows]
    return ChapterText.model_validate(chapter._asdict() | queries.totals(rows) | {"number": number, "scenes": texts})


@router.get("/novels/{novel_id}/scenes/{scene_id}")
async def get_scene(caller: Caller, novel_id: str, scene_id: str) -> SceneText:
    async with caller.read() as tx:
        scene = await queries.read_scene(tx, novel_id, scene_id)
    return SceneText.model_validate(queries.with_paragraphs(scene))
