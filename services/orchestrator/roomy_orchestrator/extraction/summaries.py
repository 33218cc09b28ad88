"""Chapter summaries, made from the passages' own, so that no text is read twice."""

from itertools import count
from typing import Any

from roomy_core.db import Tx, select
from roomy_core.jobs import JobRequest
from roomy_core.manuscript import read_outline
from roomy_core.summaries import digest, needs_summary, read_readings, read_sources, store_summaries, unread_scenes
from roomy_core.tables.manuscript import novels
from roomy_core.world import FACT_CHARACTERS
from roomy_orchestrator.context.markup import shortened
from roomy_orchestrator.runs import Run, gather
from roomy_orchestrator.whole_book.stages import planned
from roomy_orchestrator.whole_book.tasks import Task, grouped

# By chapter: the digest of the scenes that were read, and notes on them in order. One note is a summary.
Notes = dict[str, tuple[str, list[str]]]


async def summarise(run: Run, task: Task) -> Notes:
    """Notes that do not fit one call are summarised in groups, and then those summaries."""
    notes: Notes = await planned(run, "notes", task, lambda: _first_notes(run))
    for number in count():
        if all(len(lines) == 1 for _, lines in notes.values()):
            break
        notes = await _condense(run, task, f"summaries.{number}", notes)
    return notes


async def save_summaries(tx: Tx, novel_id: str, notes: Notes) -> int:
    """But not for a chapter whose text or summary the author has changed meanwhile."""
    if not notes:
        return 0
    await tx.run(select(novels, novels.c.id).filter_by(id=novel_id).with_for_update(key_share=True))
    sources, summarised = await read_sources(tx, novel_id), []
    for chapter in await read_outline(tx, novel_id):
        read_as, lines = notes.get(chapter.id, ("", []))
        if lines and read_as == digest(chapter) and needs_summary(chapter, sources.get(chapter.id)):
            chapter.summary = lines[0][:FACT_CHARACTERS]
            summarised.append(chapter)
    await store_summaries(tx, novel_id, summarised, by_author=False)
    return len(summarised)


async def _first_notes(run: Run) -> tuple[Notes, list[JobRequest]]:
    async with run.read() as tx:
        outline, sources = await read_outline(tx, run.novel_id), await read_sources(tx, run.novel_id)
        readings = await read_readings(tx, run.novel_id)
    notes = {}
    for chapter in outline:
        if needs_summary(chapter, sources.get(chapter.id)) and not unread_scenes(chapter, readings):
            lines = [line for scene in chapter.scenes if scene.words for _, line in readings[scene.id].passages if line]
            if lines:
                notes[chapter.id] = (digest(chapter), lines)
    return notes, []


async def _condense(run: Run, task: Task, batch: str, notes: Notes) -> Notes:
    async def planner() -> tuple[Any, list[JobRequest]]:
        # Any two lines fit together, so every round has fewer than the last.
        groups = [
            (chapter_id, group)
            for chapter_id, (_, lines) in notes.items()
            if len(lines) > 1
            for group in grouped((shortened(line, task.room // 2 - 5) for line in lines), task.room)
        ]
        return [chapter_id for chapter_id, _ in groups], [task.request(notes="\n".join(group)) for _, group in groups]

    chapter_ids: list[str] = await planned(run, batch, task, planner)
    written: dict[str, list[str]] = {}
    for chapter_id, result in zip(chapter_ids, await gather(run, batch, "book"), strict=True):
        written.setdefault(chapter_id, []).append(result.text.strip())
    merged = {key: (read_as, written.get(key, lines)) for key, (read_as, lines) in notes.items()}
    # A chapter with a failed call gets no summary of only a part of it.
    return {key: note for key, note in merged.items() if all(note[1])}
