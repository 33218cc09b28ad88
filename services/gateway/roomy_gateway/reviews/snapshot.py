"""Copying a novel and its World, in the transaction that accepts the review."""

from collections import defaultdict

import sqlalchemy as sa

from roomy_core.db import Tx, select
from roomy_core.errors import Invalid
from roomy_core.ids import new_id
from roomy_core.manuscript import OutlineChapter, read_outline
from roomy_core.reviews import Snapshot, SnapshotChapter, SnapshotEntity
from roomy_core.tables.manuscript import novels, scenes
from roomy_core.tables.reviews import review_scenes, reviews
from roomy_core.tables.world import entities, facts
from roomy_gateway.novels import queries

# The text never leaves the database.
_COPY = review_scenes.insert().from_select(
    ["workspace_id", "id", "review_id", "chapter", "position", "scene_id", "text"],
    select(
        scenes,
        scenes.c.workspace_id,
        sa.bindparam("copy", type_=sa.Text),
        sa.bindparam("review", type_=sa.Text),
        sa.bindparam("index", type_=sa.Integer),
        *scenes.c["position", "id", "text"],
    ).where(scenes.c.id == sa.bindparam("scene")),
)


def words_of(chapter: OutlineChapter) -> int:
    return sum(scene.words for scene in chapter.scenes)


async def read_story(tx: Tx, novel_id: str) -> list[OutlineChapter]:
    """The chapters that a review reads."""
    return [chapter for chapter in await read_outline(tx, novel_id) if chapter.kind != "matter" and words_of(chapter)]


async def lock_story(tx: Tx, novel_id: str) -> list[OutlineChapter]:
    """Every change to the text or the World updates the novel's row, so its lock holds both still."""
    await queries.lock(tx, novel_id)
    if story := await read_story(tx, novel_id):
        return story
    raise Invalid("nothing_to_review", "This novel has no text to review yet.")


async def take_snapshot(tx: Tx, review_id: str, novel_id: str, story: list[OutlineChapter]) -> None:
    novel = await tx.get(novels, novel_id)
    snapshot = Snapshot(
        synopsis=novel.synopsis,
        style_notes=novel.style_notes,
        chapters=[
            SnapshotChapter(id=each.id, kind=each.kind, number=each.number, title=each.title, words=words_of(each))
            for each in story
        ],
        entities=await _world(tx, novel_id),
    )
    row = {name: getattr(novel, name) for name in ("title", "language", "revision")}
    words = sum(map(words_of, story))
    await tx.add(reviews, row | {"id": review_id, "novel_id": novel_id, "words": words, "snapshot": snapshot})
    copies = [
        {"copy": new_id(), "review": review_id, "index": index, "scene": scene.id}
        for index, chapter in enumerate(story)
        for scene in chapter.scenes
        if scene.words
    ]
    await tx.run_many(_COPY, copies)


async def _world(tx: Tx, novel_id: str) -> list[SnapshotEntity]:
    """A proposed entity lends its names. Of the facts, only canon that holds throughout can be contradicted."""
    decided = await tx.all(
        select(facts, *facts.c["id", "entity_id", "text", "supersedes_id"])
        .filter_by(novel_id=novel_id, status="canon", planned=False)
        .order_by(facts.c.id)
    )
    replaced = {fact.supersedes_id for fact in decided}
    canon = defaultdict[str, list[str]](list)
    for fact in decided:
        if fact.id not in replaced and not fact.supersedes_id:
            canon[fact.entity_id].append(fact.text)
    named = select(entities, *entities.c["id", "kind", "name", "aliases"]).filter_by(novel_id=novel_id)
    return [
        SnapshotEntity(id=row.id, kind=row.kind, name=row.name, aliases=row.aliases, canon=canon[row.id])
        for row in await tx.all(named.where(entities.c.status != "rejected").order_by(entities.c.id))
    ]
