"""Moves what refers to chapters after a change of structure. `shift` decides where to."""

from collections import defaultdict

import sqlalchemy as sa

from roomy_core.db import Tx, delete, select, update
from roomy_core.manuscript import OutlineChapter
from roomy_core.tables.chat import conversations
from roomy_core.tables.manuscript import chapters
from roomy_core.tables.world import summary_sources
from roomy_core.world import repoint_chapter
from roomy_gateway.novels.shift import Shift

# No chapter has this id, and a reader placed at a chapter that does not exist has read nothing.
BEFORE_THE_START = "start"


async def follow(tx: Tx, novel_id: str, before: list[OutlineChapter], shift: Shift) -> set[str]:
    """Returns the scenes of the chapters whose facts moved, since a fact with evidence may belong earlier."""
    affected: set[str] = set()
    await _move_readers(tx, novel_id, {chapter.id for chapter in before}, shift)
    for chapter in before:
        # With no later chapter the reference stays as it is, and so stays hidden from every first reader.
        if (mark := shift.mark(chapter.id)) not in (None, chapter.id):
            await repoint_chapter(tx, novel_id, chapter.id, mark)
            affected.update(scene.id for scene in chapter.scenes)
    await _move_summaries(tx, novel_id, before, shift)
    return affected


async def _move_readers(tx: Tx, novel_id: str, known: set[str], shift: Shift) -> None:
    readers = select(conversations, conversations.c.id, conversations.c.as_of_chapter_id).where(
        conversations.c.novel_id == novel_id, conversations.c.as_of_chapter_id.is_not(None)
    )
    moves = [
        {"conversation": conversation, "as_of_chapter_id": new or BEFORE_THE_START}
        for conversation, old in await tx.all(readers)
        if old in known and (new := shift.reader(old)) != old
    ]
    await tx.run_many(update(conversations).where(conversations.c.id == sa.bindparam("conversation")), moves)


async def _move_summaries(tx: Tx, novel_id: str, before: list[OutlineChapter], shift: Shift) -> None:
    """A summary goes where its chapter's text ends. A model's is dropped if it would tell of a later scene."""
    summaries = {chapter.id: chapter.summary for chapter in before if chapter.summary}
    disturbed = {key for key in summaries if shift.postponed(key) or shift.heir(key) != key}
    if not disturbed:
        return
    written = select(summary_sources, summary_sources.c.id).filter_by(novel_id=novel_id, by_author=True)
    by_author = {row.id for row in await tx.all(written)}
    sources: defaultdict[str, list[str]] = defaultdict(list)
    for key in summaries:
        if (heir := shift.heir(key)) and (key in by_author or not shift.postponed(key)):
            sources[heir].append(key)
    changed = {key: sources[key] for key in {*summaries, *sources} if sources[key] != [key]}
    await tx.run_many(
        update(chapters).where(chapters.c.id == sa.bindparam("chapter")),
        [{"chapter": key, "summary": "\n\n".join(summaries[k] for k in keys) or None} for key, keys in changed.items()],
    )
    await tx.run_many(
        delete(summary_sources).where(summary_sources.c.id == sa.bindparam("chapter")),
        [{"chapter": key} for key in changed],
    )
    # An empty digest matches no text, so the summary shows as out of date.
    outdated = [
        {"id": key, "chapter_id": key, "novel_id": novel_id, "by_author": not by_author.isdisjoint(keys), "digest": ""}
        for key, keys in changed.items()
        if keys
    ]
    await tx.add(summary_sources, *outdated)
