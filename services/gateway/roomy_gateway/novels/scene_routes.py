"""Adding, renaming, moving, splitting, merging and deleting scenes."""

import asyncio
from typing import Annotated

import orjson
from fastapi import APIRouter, Response
from pydantic import Field

from roomy_core.db import update
from roomy_core.errors import Invalid
from roomy_core.prose import Paragraph
from roomy_core.tables.manuscript import scene_versions
from roomy_core.tables.world import facts
from roomy_gateway.deps import Caller
from roomy_gateway.novels import queries
from roomy_gateway.novels.layout import Layout
from roomy_gateway.novels.packed import pack_scene
from roomy_gateway.novels.rearranging import rearranged, split_before
from roomy_gateway.novels.shapes import Position, Rearranged, Title
from roomy_gateway.novels.splitting import split_at
from roomy_gateway.novels.versions import check_base
from roomy_gateway.shapes import Body

router = APIRouter(prefix="/novels/{novel_id}")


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


@router.post("/scenes", status_code=201, response_model=Rearranged)
async def add_scene(caller: Caller, novel_id: str, new: NewScene) -> Response:
    text = await asyncio.to_thread(pack_scene, new.paragraphs, new.title)
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        return await rearranged(layout, await layout.new_scene(layout.chapter(new.chapter_id), new.position, text), 201)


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
        return await rearranged(layout)


@router.delete("/scenes/{scene_id}", response_model=Rearranged)
async def delete_scene(caller: Caller, novel_id: str, scene_id: str) -> Response:
    """Its official text goes to the cuts, and its other versions are erased."""
    async with caller.write() as tx:
        layout = await Layout.open(tx, novel_id)
        layout.home(scene_id).scenes.remove(scene_id)
        return await rearranged(layout)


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
            split_before(layout, chapter, second, "")
        return await rearranged(layout, second)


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
        return await rearranged(layout, first.id)
