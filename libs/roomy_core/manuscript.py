"""Queries on a novel's shape that the gateway and the orchestrator share."""

from dataclasses import dataclass, field

from sqlalchemy import bindparam

from roomy_core.db import Row, Tx, select
from roomy_core.tables.manuscript import chapters, scenes

_CHAPTERS = (
    select(chapters, *chapters.c["id", "kind", "title", "part", "summary"])
    .where(chapters.c.novel_id == bindparam("novel"))
    .order_by(chapters.c.position)
)
_SCENES = (
    select(scenes, *scenes.c["id", "chapter_id", "title", "version_id", "words", "characters", "revision"])
    .where(scenes.c.novel_id == bindparam("novel"))
    .order_by(scenes.c.position)
)


@dataclass
class OutlineChapter:
    id: str
    kind: str
    title: str
    part: str | None
    summary: str | None
    # Only the kind `chapter` is numbered.
    number: int | None
    # id, chapter_id, title, version_id, words, characters and revision.
    scenes: list[Row] = field(default_factory=list)


async def read_outline(tx: Tx, novel_id: str) -> list[OutlineChapter]:
    """Every chapter, `matter` included, with its scenes but not their text, in reading order."""
    outline: dict[str, OutlineChapter] = {}
    count = 0
    for chapter_id, kind, title, part, summary in await tx.all(_CHAPTERS, novel=novel_id):
        count += kind == "chapter"
        outline[chapter_id] = OutlineChapter(
            chapter_id, kind, title, part, summary, count if kind == "chapter" else None
        )
    for scene in await tx.all(_SCENES, novel=novel_id):
        outline[scene.chapter_id].scenes.append(scene)
    return list(outline.values())
