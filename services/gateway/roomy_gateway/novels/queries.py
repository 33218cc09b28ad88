"""Reading a novel, and marking it as changed."""

from collections.abc import Mapping, Sequence
from typing import Any

import orjson
import sqlalchemy as sa

from roomy_core.db import Row, Tx, select, update
from roomy_core.errors import NotFound
from roomy_core.manuscript import OutlineChapter, read_outline
from roomy_core.prose import count_cartelle
from roomy_core.tables.manuscript import chapters, novels, scene_versions, scenes
from roomy_core.tables.schema import now
from roomy_gateway.shapes import latest_first

# Paragraphs go from the database to a reply or a file as the JSON that they are stored as.
RAW_PARAGRAPHS = sa.cast(scene_versions.c.paragraphs, sa.Text).label("paragraphs")
OFFICIAL = (scene_versions.c.workspace_id == scenes.c.workspace_id) & (scene_versions.c.id == scenes.c.version_id)

_SUMMARY = novels.c["id", "title", "language", "revision", "created_at", "updated_at"]
_SCENE_TEXT = (
    select(scenes, *scenes.c["id", "chapter_id", "title", "version_id", "words", "characters"], RAW_PARAGRAPHS)
    .join(scene_versions, OFFICIAL)
    .where(scenes.c.novel_id == sa.bindparam("novel"))
)
_ONE_SCENE = _SCENE_TEXT.where(scenes.c.id == sa.bindparam("scene"))
_CHAPTER_SCENES = _SCENE_TEXT.where(scenes.c.chapter_id == sa.bindparam("chapter")).order_by(scenes.c.position)
_NUMBER = select(chapters, sa.func.count()).where(
    chapters.c.novel_id == sa.bindparam("novel"),
    chapters.c.kind == "chapter",
    chapters.c.position <= sa.bindparam("upto"),
)
_TOUCH = (
    update(novels)
    .where(novels.c.id == sa.bindparam("novel"))
    .values(revision=novels.c.revision + 1, updated_at=sa.bindparam("at"))
    .returning(novels.c.revision)
)
_REVISION = select(novels, novels.c.revision).where(novels.c.id == sa.bindparam("novel"))
_LOCK = _REVISION.with_for_update(key_share=True)


async def require_novel(tx: Tx, novel_id: str) -> int:
    """Returns its revision."""
    return _found(await tx.scalar(_REVISION, novel=novel_id))


async def lock(tx: Tx, novel_id: str) -> int:
    """Makes other changes to the novel wait, and returns its revision."""
    return _found(await tx.scalar(_LOCK, novel=novel_id))


async def touch(tx: Tx, novel_id: str) -> int:
    """Every change calls this first. It takes the same lock, and returns the new revision."""
    return _found(await tx.scalar(_TOUCH, novel=novel_id, at=now()))


def _found(revision: int | None) -> int:
    if revision is None:
        raise NotFound.of("novel")
    return revision


def _counts(words: int, characters: int) -> dict[str, Any]:
    return {"words": words, "characters": characters, "cartelle": count_cartelle(characters)}


def _total(parts: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    return _counts(sum(part["words"] for part in parts), sum(part["characters"] for part in parts))


def _scene_body(scene: Row) -> dict[str, Any]:
    # By place, which is several times quicker than by name. The outline's rows and the text's begin alike.
    scene_id, _, title, version_id, words, characters, *_ = scene
    return {"id": scene_id, "title": title, "version_id": version_id, **_counts(words, characters)}


def _chapter_body(chapter: OutlineChapter | Row, number: int | None, parts: list[dict[str, Any]]) -> dict[str, Any]:
    heading = {"id": chapter.id, "kind": chapter.kind, "number": number, "title": chapter.title, "part": chapter.part}
    return {**heading, **_total(parts), "scenes": parts}


def scene_text(scene: Row) -> dict[str, Any]:
    """A `shapes.SceneText`."""
    return _scene_body(scene) | {"chapter_id": scene.chapter_id, "paragraphs": orjson.Fragment(scene.paragraphs)}


async def read_chapter(tx: Tx, novel_id: str, chapter_id: str) -> dict[str, Any]:
    """A `shapes.ChapterText`."""
    chapter = await tx.get(chapters, chapter_id, novel_id=novel_id)
    number = await tx.scalar(_NUMBER, novel=novel_id, upto=chapter.position) if chapter.kind == "chapter" else None
    texts = [scene_text(row) for row in await read_scenes(tx, novel_id, chapter_id)]
    return _chapter_body(chapter, number, texts) | {"summary": chapter.summary}


async def read_novel(tx: Tx, novel_id: str) -> dict[str, Any]:
    """A `shapes.Novel`."""
    novel = await tx.get(novels, novel_id, *_SUMMARY, novels.c.synopsis, novels.c.style_notes)
    outline = [
        _chapter_body(chapter, chapter.number, [_scene_body(scene) for scene in chapter.scenes])
        for chapter in await read_outline(tx, novel_id)
    ]
    return {
        **dict(zip(map(str, novel._fields), novel, strict=True)),
        **_total([chapter for chapter in outline if chapter["kind"] != "matter"]),
        "chapter_count": sum(chapter["kind"] == "chapter" for chapter in outline),
        "chapters": outline,
    }


async def list_summaries(tx: Tx, cursor: str | None, limit: int) -> list[dict[str, Any]]:
    """The fields of `shapes.NovelSummary`, for a page."""
    rows = await tx.all(latest_first(select(novels, *_SUMMARY), novels.c.id, cursor, limit))
    counted = await tx.all(
        select(
            chapters,
            chapters.c.novel_id,
            sa.func.sum(scenes.c.words),
            sa.func.sum(scenes.c.characters),
            sa.func.count(sa.distinct(sa.case((chapters.c.kind == "chapter", chapters.c.id)))),
        )
        .join(scenes)
        .where(chapters.c.novel_id.in_([row.id for row in rows]), chapters.c.kind != "matter")
        .group_by(chapters.c.novel_id)
    )
    counts = {row[0]: row[1:] for row in counted}
    names = ("words", "characters", "chapter_count")
    return [row._asdict() | dict(zip(names, counts.get(row.id, (0, 0, 0)), strict=True)) for row in rows]


async def read_scene(tx: Tx, novel_id: str, scene_id: str) -> Row:
    """The scene with its official `paragraphs`, as JSON text."""
    scene = await tx.first(_ONE_SCENE, novel=novel_id, scene=scene_id)
    if scene is None:
        raise NotFound.of("scene")
    return scene


async def read_scenes(tx: Tx, novel_id: str, chapter_id: str) -> Sequence[Row]:
    return await tx.all(_CHAPTER_SCENES, novel=novel_id, chapter=chapter_id)
