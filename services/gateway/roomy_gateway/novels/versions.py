"""A scene's versions. A version's text never changes: a save makes a new one, and history thins out the old."""

import asyncio
from dataclasses import dataclass
from typing import Any, Literal

import orjson
import sqlalchemy as sa

from roomy_core.db import Row, Tx, delete, select, update
from roomy_core.errors import Conflict
from roomy_core.ids import new_id
from roomy_core.prose import Paragraph
from roomy_core.tables.manuscript import scene_versions, scenes
from roomy_core.tables.schema import now
from roomy_core.world import recheck_evidence
from roomy_gateway.novels import queries
from roomy_gateway.novels.create import Writes, run_in_batches, version_row
from roomy_gateway.novels.history import MOST_VERSIONS, superfluous
from roomy_gateway.novels.language import follow_language
from roomy_gateway.novels.packed import PackedScene, check_words, pack_scene

Origin = Literal["import", "edit", "draft", "proposal", "restore", "split", "merge", "absorbed", "conflict"]

HISTORY = (
    select(scene_versions, *scene_versions.c["id", "origin", "words", "kept", "created_at"])
    .where(scene_versions.c.scene_id == sa.bindparam("scene"))
    .order_by(scene_versions.c.created_at, scene_versions.c.id)
)
_LONG_HISTORIES = (
    select(scenes, scenes.c.id, scenes.c.version_id)
    .join(scene_versions)
    .where(scenes.c.novel_id == sa.bindparam("novel"))
    .group_by(scenes.c.id, scenes.c.version_id)
    .having(sa.func.count() > sa.bindparam("most"))
)
_WORDS = select(scenes, sa.func.sum(scenes.c.words)).where(scenes.c.novel_id == sa.bindparam("novel"))
_KEEP_AUTOSAVE = update(scene_versions).where(
    scene_versions.c.id == sa.bindparam("version"), scene_versions.c.origin == "edit"
)
_FORGET = delete(scene_versions).where(scene_versions.c.id.in_(sa.bindparam("ids", expanding=True)))


@dataclass(frozen=True)
class Saved:
    version_id: str
    words: int
    characters: int
    revision: int
    # The facts whose quotation was in the old text and is nowhere now.
    flagged_fact_ids: list[str]


async def make_official(
    tx: Tx,
    novel_id: str,
    scene_id: str,
    text: list[Paragraph] | PackedScene,
    *,
    origin: Origin,
    base_version_id: str | None,
) -> Saved:
    """Make this the scene's official text, or raise 409 `scene_changed` if the scene has moved on from the base."""
    packed = text if isinstance(text, PackedScene) else await asyncio.to_thread(pack_scene, text)
    revision = await queries.lock(tx, novel_id)
    scene = await queries.read_scene(tx, novel_id, scene_id)
    # Also what makes a save safe to repeat when its reply was lost.
    if orjson.loads(scene.paragraphs) == orjson.loads(packed.paragraphs):
        return Saved(scene.version_id, scene.words, scene.characters, revision, [])
    check_base(scene, base_version_id)
    revision = await queries.touch(tx, novel_id)
    writes = Writes(tx, novel_id, revision, origin)
    version_id = await writes.text(scene_id, packed)
    await writes.flush()
    await _thin(tx, scene_id, version_id)
    if packed.words > scene.words:
        check_words(words := await count_words(tx, novel_id))
        await follow_language(tx, novel_id, words - packed.words + scene.words, words)
    flagged = await recheck_evidence(tx, novel_id, [scene_id])
    return Saved(version_id, packed.words, packed.characters, revision, flagged)


async def keep_version(tx: Tx, version_id: str) -> None:
    """Call before storing a reference to a version, which then lasts as long as its scene."""
    await tx.run(update(scene_versions).filter_by(id=version_id).values(kept=True))


async def keep_autosaves(tx: Tx, version_ids: list[str]) -> None:
    """Spares those of these versions that the next edit would absorb."""
    await run_in_batches(tx, _KEEP_AUTOSAVE, [{"version": version_id, "kept": True} for version_id in version_ids])


def check_base(scene: Row, base_version_id: str | None) -> None:
    if base_version_id is not None and base_version_id != scene.version_id:
        detail = "This scene has changed since you opened it, so nothing was saved over the newer text."
        raise Conflict("scene_changed", detail, version_id=scene.version_id)


async def count_words(tx: Tx, novel_id: str) -> int:
    return int(await tx.scalar(_WORDS, novel=novel_id))


async def set_aside(tx: Tx, scene_id: str, text: PackedScene, *, official: str) -> None:
    await tx.add(scene_versions, version_row(scene_id, text, new_id(), "conflict"))
    await _thin(tx, scene_id, official)


async def thin_long_histories(tx: Tx, novel_id: str) -> None:
    for scene_id, official in await tx.all(_LONG_HISTORIES, novel=novel_id, most=MOST_VERSIONS):
        await _thin(tx, scene_id, official)


async def _thin(tx: Tx, scene_id: str, official: str) -> None:
    history: Any = await tx.all(HISTORY, scene=scene_id)
    if ids := [version_id for version_id in superfluous(history, now()) if version_id != official]:
        await tx.run(_FORGET, ids=ids)
