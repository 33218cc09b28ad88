"""Chapter summaries, and what extraction has yet to read."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b

from sqlalchemy import bindparam

from roomy_core.db import Row, Tx, delete, select, update
from roomy_core.manuscript import OutlineChapter
from roomy_core.tables.chat import conversations, messages
from roomy_core.tables.manuscript import chapters, novels
from roomy_core.tables.reviews import reviews
from roomy_core.tables.world import conversation_readings, scene_readings, summary_sources


def digest(chapter: OutlineChapter) -> str:
    return blake2b(repr([(scene.id, scene.revision) for scene in chapter.scenes]).encode(), digest_size=12).hexdigest()


def is_authors(chapter: OutlineChapter, source: Row | None) -> bool:
    """A summary of unknown origin, such as one from an archive, counts as the author's."""
    return bool(chapter.summary) and (source is None or source.by_author)


def is_stale(chapter: OutlineChapter, source: Row | None) -> bool:
    return bool(chapter.summary) and source is not None and source.digest != digest(chapter)


def needs_summary(chapter: OutlineChapter, source: Row | None) -> bool:
    if chapter.kind == "matter" or is_authors(chapter, source):
        return False
    return is_stale(chapter, source) or (not chapter.summary and any(scene.words for scene in chapter.scenes))


def unread_scenes(chapter: OutlineChapter, readings: Mapping[str, Row]) -> list[Row]:
    return [
        scene
        for scene in chapter.scenes
        if chapter.kind != "matter"
        and scene.words
        and (scene.id not in readings or readings[scene.id].revision != scene.revision)
    ]


async def unread_messages(tx: Tx, novel_id: str, conversation_id: str) -> Sequence[Row]:
    await tx.get(conversations, conversation_id, conversations.c.id, novel_id=novel_id)
    reading = await tx.first(select(conversation_readings).filter_by(id=conversation_id))
    return await tx.all(
        select(messages, *messages.c["position", "role", "text"])
        .filter_by(conversation_id=conversation_id)
        .where(messages.c.position > (reading.last_position if reading else -1))
        .order_by(messages.c.position)
    )


async def read_sources(tx: Tx, novel_id: str) -> dict[str, Row]:
    return {row.id: row for row in await tx.all(select(summary_sources).filter_by(novel_id=novel_id))}


async def read_readings(tx: Tx, novel_id: str) -> dict[str, Row]:
    return {row.id: row for row in await tx.all(select(scene_readings).filter_by(novel_id=novel_id))}


async def store_summaries(tx: Tx, novel_id: str, summarised: Sequence[OutlineChapter], *, by_author: bool) -> None:
    """Save each chapter's `summary` as being about its `scenes`."""
    if not summarised:
        return
    raised = update(novels).filter_by(id=novel_id).values(revision=novels.c.revision + 1)
    if revision := await tx.scalar(raised.returning(novels.c.revision)):
        # The text is as it was, so a review that was up to date still is.
        await tx.run(update(reviews).filter_by(novel_id=novel_id, revision=revision - 1).values(revision=revision))
    await tx.run_many(
        update(chapters).where(chapters.c.id == bindparam("chapter")),
        [{"chapter": chapter.id, "summary": chapter.summary} for chapter in summarised],
    )
    await tx.run(delete(summary_sources).where(summary_sources.c.id.in_([chapter.id for chapter in summarised])))
    await tx.add(
        summary_sources,
        *(
            {"id": each.id, "novel_id": novel_id, "chapter_id": each.id, "by_author": by_author, "digest": digest(each)}
            for each in summarised
        ),
    )
