"""Adding, renaming, deleting, splitting, merging and moving. Each reply is the novel's new outline."""

import asyncio
from typing import Annotated

import orjson
from fastapi import APIRouter, Response
from pydantic import Field

from roomy_core.db import delete, select, update
from roomy_core.errors import Invalid
from roomy_core.prose import Paragraph
from roomy_core.tables.manuscript import cuts, scene_versions
from roomy_core.tables.world import facts
from roomy_gateway.deps import Caller
from roomy_gateway.documents.model import ChapterKind
from roomy_gateway.novels import queries
from roomy_gateway.novels.layout import Layout, Place
from roomy_gateway.novels.packed import pack_scene
from roomy_gateway.novels.schemas import Cut, CutText, Novel, Title
from roomy_gateway.novels.splitting import split_at
from roomy_gateway.novels.versions import check_base
from roomy_gateway.schemas import Body, Limit, Page, page

router = APIRouter(prefix="/novels/{novel_id}")

Position = Annotated[int, Field(ge=0, le=100_000_000, description="From 0. Past the end means last.")]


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


class NewScene(Body):
    chapter_id: str
    title: Title = ""
    position: Position | None = None
    paragraphs: list[Paragraph] = Field(default_factory=list)


class SceneChange(Body):
    title: Title | None = None
    chapter_id: str | None = None
    position: Position | None = None


class SceneSplit(Body):
    base_version_id: str
    offset: Annotated[int, Field(ge=0, le=1_000_000_000, description="In code points of the scene's plain text.")]
    new_chapter: Annotated[bool, Field(description="Whether the second half also begins a chapter.")] = False


class Rearranged(Novel):
    scene_id: Annotated[str | None, Field(description="The scene that the change made, or merged into.")]
    flagged_fact_ids: list[str]


async def _saved(layout: Layout, scene_id: str | None = None, status: int = 200) -> Response:
    flagged = await layout.save()
    novel = await queries.read_novel(layout.tx, layout.novel_id)
    return queries.reply(novel | {"scene_id": scene_id, "flagged_fact_ids": flagged}, status)


def _split_chapter(layout: Layout, chapter: Place, scene_id: str, title: str) -> None:
    if scene_id not in chapter.scenes[1:]:
        raise Invalid("nothing_to_split", "Choose one of this chapter's scenes other than the first.")
    second = layout.new_chapter(layout.chapters.index(chapter) + 1, title, chapter.kind, chapter.part)
    at = chapter.scenes.index(scene_id)
    chapter.scenes, second.scenes = chapter.scenes[:at], chapter.scenes[at:]


@router.post("/chapters", status_code=201, response_model=Rearranged)
async def add_chapter(caller: Caller, novel_id: str, new: NewChapter) -> Response:
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        earlier = layout.chapters[: new.position]
        part = earlier[-1].part if new.part is None and earlier else new.part
        chapter = layout.new_chapter(new.position, new.title, new.kind, part or None)
        return await _saved(layout, await layout.new_scene(chapter, None, pack_scene([])), 201)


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
        return await _saved(layout)


@router.put("/parts", response_model=Rearranged)
async def set_part(caller: Caller, novel_id: str, change: PartChange) -> Response:
    """Put these chapters in a part, which also renames one. An empty name takes them out of theirs."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        by_id = {chapter.id: chapter for chapter in layout.chapters}
        for chapter_id in change.chapter_ids:
            (by_id.get(chapter_id) or layout.chapter(chapter_id)).part = change.part or None
        return await _saved(layout)


@router.delete("/chapters/{chapter_id}", response_model=Rearranged)
async def delete_chapter(caller: Caller, novel_id: str, chapter_id: str) -> Response:
    """Its scenes go to the cuts."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        layout.chapters.remove(layout.chapter(chapter_id))
        return await _saved(layout)


@router.post("/chapters/{chapter_id}/split", response_model=Rearranged)
async def split_chapter(caller: Caller, novel_id: str, chapter_id: str, split: ChapterSplit) -> Response:
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        _split_chapter(layout, layout.chapter(chapter_id), split.scene_id, split.title)
        return await _saved(layout, split.scene_id)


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
        return await _saved(layout, first)


@router.post("/scenes", status_code=201, response_model=Rearranged)
async def add_scene(caller: Caller, novel_id: str, new: NewScene) -> Response:
    text = await asyncio.to_thread(pack_scene, new.paragraphs, new.title)
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        return await _saved(layout, await layout.new_scene(layout.chapter(new.chapter_id), new.position, text), 201)


@router.patch("/scenes/{scene_id}", response_model=Rearranged)
async def change_scene(caller: Caller, novel_id: str, scene_id: str, change: SceneChange) -> Response:
    """Rename or move it. A chapter that loses its only scene gets an empty one."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        source = layout.home(scene_id)
        target = source if change.chapter_id is None else layout.chapter(change.chapter_id)
        if change.position is not None or target is not source:
            source.scenes.remove(scene_id)
            target.scenes.insert(len(target.scenes) if change.position is None else change.position, scene_id)
        if change.title is not None:
            layout.scene_titles[scene_id] = change.title
        return await _saved(layout)


@router.delete("/scenes/{scene_id}", response_model=Rearranged)
async def delete_scene(caller: Caller, novel_id: str, scene_id: str) -> Response:
    """Its official text goes to the cuts, and its other versions are erased."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        layout.home(scene_id).scenes.remove(scene_id)
        return await _saved(layout)


@router.post("/scenes/{scene_id}/split", response_model=Rearranged)
async def split_scene(caller: Caller, novel_id: str, scene_id: str, split: SceneSplit) -> Response:
    """The first half keeps the scene's id and history."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id, "split")
        scene = await queries.read_scene(tx, novel_id, scene_id)
        check_base(scene, split.base_version_id)
        head, tail = await asyncio.to_thread(
            lambda: [pack_scene(half) for half in split_at(orjson.loads(scene.paragraphs), split.offset)]
        )
        await layout.rewrite(scene_id, head)
        chapter = layout.home(scene_id)
        second = await layout.new_scene(chapter, chapter.scenes.index(scene_id) + 1, tail)
        layout.parents[second] = scene_id
        if split.new_chapter:
            _split_chapter(layout, chapter, second, "")
        return await _saved(layout, second)


@router.post("/scenes/{scene_id}/merge", response_model=Rearranged)
async def merge_scene(caller: Caller, novel_id: str, scene_id: str) -> Response:
    """Append it, and its history, to the scene before it in its chapter. Its title becomes a paragraph."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id, "merge")
        siblings = layout.home(scene_id).scenes
        if not (index := siblings.index(scene_id)):
            raise Invalid("nothing_to_merge", "No scene comes before this one in its chapter.")
        first, second = [await queries.read_scene(tx, novel_id, key) for key in siblings[index - 1 : index + 1]]
        title: list[Paragraph] = [{"spans": [{"text": second.title}]}] if second.title else []
        text = await asyncio.to_thread(
            lambda: pack_scene([*orjson.loads(first.paragraphs), *title, *orjson.loads(second.paragraphs)])
        )
        await tx.run(update(scene_versions).filter_by(scene_id=scene_id).values(scene_id=first.id, origin="absorbed"))
        await tx.run(update(facts).filter_by(novel_id=novel_id, scene_id=scene_id).values(scene_id=first.id))
        await layout.rewrite(first.id, text)
        layout.absorbed.add(siblings.pop(index))
        return await _saved(layout, first.id)


@router.get("/cuts")
async def list_cuts(caller: Caller, novel_id: str, limit: Limit = 100, cursor: str | None = None) -> Page[Cut]:
    """Scenes that were deleted, or left out by a new draft, latest first."""
    query = select(cuts, *(cuts.c[name] for name in Cut.model_fields)).filter_by(novel_id=novel_id)
    query = query.where(cuts.c.id < cursor) if cursor else query
    async with caller.read() as tx:
        await queries.require_novel(tx, novel_id)
        rows = await tx.all(query.order_by(cuts.c.id.desc()).limit(limit + 1))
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
        return await _saved(layout, await layout.new_scene(chapter, None, pack_scene(cut.paragraphs, cut.title)))


@router.delete("/cuts/{cut_id}", status_code=204)
async def delete_cut(caller: Caller, novel_id: str, cut_id: str) -> None:
    """Final."""
    async with caller.write() as tx:
        await tx.get(cuts, cut_id, cuts.c.id, novel_id=novel_id)
        await tx.run(delete(cuts).filter_by(id=cut_id))
