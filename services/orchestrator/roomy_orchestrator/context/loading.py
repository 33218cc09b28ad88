"""Reading a book from the database: only what has changed since the one in hand."""

import asyncio
from collections.abc import Mapping, Sequence

from sqlalchemy import bindparam

from roomy_core.db import Database, Row, Tx, select
from roomy_core.errors import NotFound
from roomy_core.manuscript import OutlineChapter, read_outline
from roomy_core.tables.manuscript import novels, scenes
from roomy_core.tables.world import entities, facts
from roomy_orchestrator.context.book import Book, Revisions
from roomy_orchestrator.context.manuscript import Manuscript, Scene
from roomy_orchestrator.context.world import Entity, Fact, World
from roomy_orchestrator.search.lexicon import Lexicon

_NOVEL = select(novels, *novels.c["revision", "world_revision", "title", "synopsis", "style_notes", "language"]).where(
    novels.c.id == bindparam("novel")
)
_TEXTS = select(scenes, scenes.c.id, scenes.c.text).where(scenes.c.id.in_(bindparam("ids", expanding=True)))
_ENTITIES, _FACTS = (
    select(table, *table.c[shape._fields])
    .where(table.c.novel_id == bindparam("novel"), table.c.status != "rejected")
    .order_by(table.c.id)
    for table, shape in ((entities, Entity), (facts, Fact))
)
_SCENES_AT_ONCE = 400


async def read_revisions(db: Database, workspace_id: str, novel_id: str) -> Revisions:
    async with db.read(workspace_id) as tx:
        novel = await _read_novel(tx, novel_id)
    return novel.revision, novel.world_revision


async def load(db: Database, workspace_id: str, novel_id: str, before: Book | None) -> Book:
    async with db.read(workspace_id) as tx:
        novel = await _read_novel(tx, novel_id)
        if before and before.manuscript.lexicon.language != novel.language:
            before = None
        manuscript = before.manuscript if before and before.revisions[0] == novel.revision else None
        world = before.world if before and before.revisions[1] == novel.world_revision else None
        outline = [] if manuscript else await read_outline(tx, novel_id)
        kept = _unchanged(outline, before)
        texts = await _read_texts(tx, [row.id for row in _readable(outline) if row.id not in kept])
        world_rows = [] if world else [await tx.all(query, novel=novel_id) for query in (_ENTITIES, _FACTS)]

    def build() -> Book:
        lexicon = before.manuscript.lexicon if before else Lexicon(novel.language)
        new = {row.id: Scene(row, texts[row.id], lexicon) for row in _readable(outline) if row.id in texts}
        return Book(
            (novel.revision, novel.world_revision),
            manuscript or Manuscript(novel, outline, kept | new, lexicon),
            world or World(world_rows[0], world_rows[1], before.world if before else None),
        )

    return await asyncio.to_thread(build)


async def _read_novel(tx: Tx, novel_id: str) -> Row:
    novel = await tx.first(_NOVEL, novel=novel_id)
    if novel is None:
        raise NotFound.of("novel")
    return novel


async def _read_texts(tx: Tx, ids: Sequence[str]) -> Mapping[str, str]:
    texts: dict[str, str] = {}
    for at in range(0, len(ids), _SCENES_AT_ONCE):
        texts |= {row.id: row.text for row in await tx.all(_TEXTS, ids=ids[at : at + _SCENES_AT_ONCE])}
    return texts


def _readable(outline: Sequence[OutlineChapter]) -> list[Row]:
    return [row for chapter in outline if chapter.kind != "matter" for row in chapter.scenes]


def _unchanged(outline: Sequence[OutlineChapter], before: Book | None) -> dict[str, Scene]:
    placed = before.manuscript.placed if before else {}
    return {
        row.id: placed[row.id].scene
        for row in _readable(outline)
        if row.id in placed and placed[row.id].scene.version == (row.version_id, row.revision)
    }
