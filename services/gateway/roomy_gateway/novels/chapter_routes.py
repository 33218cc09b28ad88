"""Adding, renaming, moving, splitting, merging and deleting chapters."""

from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from roomy_core.errors import Invalid
from roomy_gateway.deps import Caller
from roomy_gateway.documents.model import ChapterKind
from roomy_gateway.novels import queries
from roomy_gateway.novels.layout import Layout
from roomy_gateway.novels.packed import pack_scene
from roomy_gateway.novels.rearranging import rearranged, split_before
from roomy_gateway.novels.shapes import ChapterText, Position, Rearranged, Title
from roomy_gateway.shapes import Body, direct_reply

router = APIRouter(prefix="/novels/{novel_id}")


class NewChapter(Body):
    title: Title = ""
    kind: ChapterKind = "chapter"
    part: Annotated[Title | None, Field(description='By default that of the chapter before; "" for none.')] = None
    position: Position | None = None


class ChapterChange(Body):
    title: Title | None = None
    kind: ChapterKind | None = None
    part: Annotated[Title | None, Field(description='"" for none.')] = None
    position: Position | None = None


class PartChange(Body):
    part: Title
    chapter_ids: Annotated[list[str], Field(min_length=1, max_length=10_000)]


class ChapterSplit(Body):
    scene_id: Annotated[str, Field(description="The first scene of the new chapter.")]
    title: Title = ""


@router.post("/chapters", status_code=201, response_model=Rearranged)
async def add_chapter(caller: Caller, novel_id: str, new: NewChapter) -> Response:
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        earlier = layout.chapters[: new.position]
        part = earlier[-1].part if new.part is None and earlier else new.part
        chapter = layout.new_chapter(new.position, new.title, new.kind, part or None)
        return await rearranged(layout, await layout.new_scene(chapter, None, pack_scene([])), 201)


@router.get("/chapters/{chapter_id}", response_model=ChapterText)
async def get_chapter(caller: Caller, novel_id: str, chapter_id: str) -> Response:
    async with caller.read() as tx:
        return direct_reply(await queries.read_chapter(tx, novel_id, chapter_id))


@router.patch("/chapters/{chapter_id}", response_model=Rearranged)
async def change_chapter(caller: Caller, novel_id: str, chapter_id: str, change: ChapterChange) -> Response:
    """A chapter that moves joins the part that it lands in, unless `part` says otherwise."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        chapter = layout.chapter(chapter_id)
        if change.position is not None:
            layout.chapters.remove(chapter)
            position = min(change.position, len(layout.chapters))
            parts = [each.part for each in layout.chapters[max(position - 1, 0) : position + 1]]
            if parts and chapter.part not in parts and chapter.kind == "chapter":
                chapter.part = parts[0]
            layout.chapters.insert(position, chapter)
        chapter.title = chapter.title if change.title is None else change.title
        chapter.kind = change.kind or chapter.kind
        chapter.part = chapter.part if change.part is None else change.part or None
        return await rearranged(layout)


@router.put("/parts", response_model=Rearranged)
async def set_part(caller: Caller, novel_id: str, change: PartChange) -> Response:
    """Put these chapters in a part, which also renames one. An empty name takes them out of theirs."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        by_id = {chapter.id: chapter for chapter in layout.chapters}
        for chapter_id in change.chapter_ids:
            (by_id.get(chapter_id) or layout.chapter(chapter_id)).part = change.part or None
        return await rearranged(layout)


@router.delete("/chapters/{chapter_id}", response_model=Rearranged)
async def delete_chapter(caller: Caller, novel_id: str, chapter_id: str) -> Response:
    """Its scenes go to the cuts."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        layout.chapters.remove(layout.chapter(chapter_id))
        return await rearranged(layout)


@router.post("/chapters/{chapter_id}/split", response_model=Rearranged)
async def split_chapter(caller: Caller, novel_id: str, chapter_id: str, split: ChapterSplit) -> Response:
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        split_before(layout, layout.chapter(chapter_id), split.scene_id, split.title)
        return await rearranged(layout, split.scene_id)


@router.post("/chapters/{chapter_id}/merge", response_model=Rearranged)
async def merge_chapter(caller: Caller, novel_id: str, chapter_id: str) -> Response:
    """Append its scenes to the chapter before. Its title becomes that of its first scene."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        chapter = layout.chapter(chapter_id)
        if not (index := layout.chapters.index(chapter)):
            raise Invalid("nothing_to_merge", "No chapter comes before this one.")
        first = chapter.scenes[0]
        layout.scene_titles[first] = " · ".join(filter(None, (chapter.title, layout.scene_titles[first])))
        layout.chapters[index - 1].scenes += layout.chapters.pop(index).scenes
        return await rearranged(layout, first)
