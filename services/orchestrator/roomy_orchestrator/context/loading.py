"""Reading a book from the database: only what has changed since the one in hand."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from sqlalchemy import BindParameter, Executable, bindparam

from roomy_core.db import Database, Row, Tx, select
from roomy_core.errors import NotFound
from roomy_core.manuscript import OutlineChapter, read_outline
from roomy_core.summaries import read_sources
from roomy_core.tables.manuscript import novels, scenes
from roomy_core.tables.world import entities, facts
from roomy_orchestrator.context.book import Book, Revisions
from roomy_orchestrator.context.manuscript import Manuscript, Scene
from roomy_orchestrator.context.world import Entity, Fact, World
from roomy_orchestrator.search.lexicon import Lexicon

_NOVEL = select(novels, *novels.c["revision", "world_revision", "title", "synopsis", "style_notes", "language"]).where(
    novels.c.id == bindparam("novel")
)
_IDS: BindParameter[Sequence[str]] = bindparam("ids", expanding=True)
_TEXTS = select(scenes, scenes.c.id, scenes.c.text).where(scenes.c.id.in_(_IDS))
_ENTITY_IDS = (
    select(entities, entities.c.id)
    .where(entities.c.novel_id == bindparam("novel"), entities.c.status != "rejected")
    .order_by(entities.c.id)
)
_ENTITIES = select(entities, *entities.c[Entity._fields]).where(entities.c.id.in_(_IDS)).order_by(entities.c.id)
_FACTS = select(facts, *facts.c[Fact._fields]).where(facts.c.entity_id.in_(_IDS), facts.c.status != "rejected")
# A query's rows are decoded without a pause for the event loop.
_IDS_AT_ONCE = 400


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
        sources = await read_sources(tx, novel_id) if any(chapter.summary for chapter in outline) else {}
        kept = _unchanged(outline, before)
        changed = [row.id for row in _readable(outline) if row.id not in kept]
        texts = {row.id: row.text async for rows in _in_batches(tx, _TEXTS, changed) for row in rows}
        ids = [] if world else [row.id for row in await tx.all(_ENTITY_IDS, novel=novel_id)]
        cast = [Entity._make(row) async for rows in _in_batches(tx, _ENTITIES, ids) for row in rows]
        known = [Fact._make(row) async for rows in _in_batches(tx, _FACTS, ids) for row in rows]

    def build() -> Book:
        lexicon = before.manuscript.lexicon if before else Lexicon(novel.language)
        new = {row.id: Scene(row, texts[row.id], lexicon) for row in _readable(outline) if row.id in texts}
        return Book(
            (novel.revision, novel.world_revision),
            manuscript or Manuscript(novel, outline, kept | new, lexicon, sources),
            world or World(cast, known, before.world if before else None),
        )

    return await asyncio.to_thread(build)


async def _read_novel(tx: Tx, novel_id: str) -> Row:
    novel = await tx.first(_NOVEL, novel=novel_id)
    if novel is None:
        raise NotFound.of("novel")
    return novel


async def _in_batches(tx: Tx, query: Executable, ids: Sequence[str]) -> AsyncIterator[Sequence[Row]]:
    for at in range(0, len(ids), _IDS_AT_ONCE):
        yield await tx.all(query, ids=ids[at : at + _IDS_AT_ONCE])


def _readable(outline: Sequence[OutlineChapter]) -> list[Row]:
    return [row for chapter in outline if chapter.kind != "matter" for row in chapter.scenes]


def _unchanged(outline: Sequence[OutlineChapter], before: Book | None) -> dict[str, Scene]:
    placed = before.manuscript.placed if before else {}
    return {
        row.id: placed[row.id].scene
        for row in _readable(outline)
        if row.id in placed and placed[row.id].scene.version == (row.version_id, row.revision)
    }
