"""A scene's text and its history."""

import asyncio
from datetime import datetime
from typing import Annotated

import orjson
from fastapi import APIRouter, Response
from pydantic import Field

from roomy_core.prose import Paragraph, plain_text
from roomy_core.tables.manuscript import scene_versions, scenes
from roomy_gateway.deps import Caller
from roomy_gateway.novels import queries, versions
from roomy_gateway.novels.differences import Difference, differences
from roomy_gateway.novels.packed import pack_scene
from roomy_gateway.novels.shapes import Counts, SceneText
from roomy_gateway.shapes import Body, Page, Reply, direct_reply

router = APIRouter(prefix="/novels/{novel_id}/scenes/{scene_id}")

_DIFFERENCES = 200


class Based(Body):
    base_version_id: Annotated[str, Field(description="The official version that the author last saw.")]


class Unsaved(Body):
    paragraphs: list[Paragraph]


class NewText(Based, Unsaved):
    after_conflict: Annotated[bool, Field(description="Keeps the replaced text in the history for certain.")] = False


class SavedScene(Counts):
    version_id: str
    revision: int
    flagged_fact_ids: list[str]


class SceneVersion(Reply):
    id: str
    origin: versions.Origin
    words: int
    official: bool
    created_at: datetime


class SceneVersionText(SceneVersion):
    paragraphs: list[Paragraph]
    differences: Annotated[list[Difference], Field(description="From this version to the official one.")]


@router.get("", response_model=SceneText)
async def get_scene(caller: Caller, novel_id: str, scene_id: str) -> Response:
    async with caller.read() as tx:
        return direct_reply(queries.scene_text(await queries.read_scene(tx, novel_id, scene_id)))


@router.put("/text")
async def save_scene(caller: Caller, novel_id: str, scene_id: str, new: NewText) -> SavedScene:
    """409 `scene_changed`, with the present `version_id`, if the base is no longer the official version."""
    text = await asyncio.to_thread(pack_scene, new.paragraphs)
    origin: versions.Origin = "conflict" if new.after_conflict else "edit"
    async with caller.write() as tx:
        saved = await versions.make_official(
            tx, novel_id, scene_id, text, origin=origin, base_version_id=new.base_version_id
        )
    return SavedScene.model_validate(saved)


@router.get("/versions")
async def list_scene_versions(caller: Caller, novel_id: str, scene_id: str) -> Page[SceneVersion]:
    """The whole history, latest first."""
    async with caller.read() as tx:
        scene = await tx.get(scenes, scene_id, scenes.c.version_id, novel_id=novel_id)
        rows = await tx.all(versions.HISTORY, scene=scene_id)
    return Page(
        items=[
            SceneVersion.model_validate(row._asdict() | {"official": row.id == scene.version_id}) for row in rows[::-1]
        ]
    )


@router.post("/versions", status_code=204)
async def set_text_aside(caller: Caller, novel_id: str, scene_id: str, unsaved: Unsaved) -> None:
    """Keep a text whose save was refused in the history, without making it official."""
    text = await asyncio.to_thread(pack_scene, unsaved.paragraphs)
    async with caller.write() as tx:
        await queries.lock(tx, novel_id)
        scene = await tx.get(scenes, scene_id, scenes.c.version_id, novel_id=novel_id)
        await versions.set_aside(tx, scene_id, text, official=scene.version_id)


@router.get("/versions/{version_id}")
async def get_scene_version(caller: Caller, novel_id: str, scene_id: str, version_id: str) -> SceneVersionText:
    async with caller.read() as tx:
        scene = await queries.read_scene(tx, novel_id, scene_id)
        version = await tx.get(scene_versions, version_id, scene_id=scene_id)
    old, new = plain_text(version.paragraphs), plain_text(orjson.loads(scene.paragraphs))
    found = await asyncio.to_thread(differences, old, new, _DIFFERENCES)
    return SceneVersionText.model_validate(
        version._asdict() | {"official": version_id == scene.version_id, "differences": found}
    )


@router.post("/versions/{version_id}/restore")
async def restore_scene_version(
    caller: Caller, novel_id: str, scene_id: str, version_id: str, base: Based
) -> SavedScene:
    """Makes a new official version with that text. The text that it replaces stays in the history."""
    async with caller.write() as tx:
        version = await tx.get(scene_versions, version_id, scene_id=scene_id)
        saved = await versions.make_official(
            tx, novel_id, scene_id, version.paragraphs, origin="restore", base_version_id=base.base_version_id
        )
    return SavedScene.model_validate(saved)
