"""The review run: read every chapter, compare across them, write the letter."""

import asyncio

from roomy_core.db import Tx, delete, update
from roomy_core.errors import CallFailed, Conflict
from roomy_core.ids import new_id
from roomy_core.reviews import read_dismissals
from roomy_core.tables.reviews import review_findings, review_readings, review_scenes, reviews
from roomy_orchestrator.review.asking import Editor
from roomy_orchestrator.review.findings import ranked
from roomy_orchestrator.review.letter import Letter
from roomy_orchestrator.review.notes import check_readings
from roomy_orchestrator.review.reading import read_chapters
from roomy_orchestrator.review.snapshot import BookCopy
from roomy_orchestrator.runs import Run, Save
from roomy_orchestrator.whole_book.tasks import SCOPE


async def review(run: Run) -> Save:
    async with run.read() as tx:
        row = await tx.get(reviews, run.input["review_id"], *reviews.c["id", "title", "language", "snapshot"])
    if row.snapshot is None:
        raise Conflict("review_complete", "This review is already complete. Start a new one.")
    book = BookCopy(row.id, row.title, row.snapshot)
    editor = Editor(row.language, await run.services.router.limits(SCOPE), run.services.settings.context_tokens)
    with run.step("reading"):
        failure = await read_chapters(run, book, editor)
    with run.step("comparing"):
        notes = await check_readings(run, book)
        if all(chapter["read"] == "no" for chapter in notes.chapters):
            raise CallFailed(failure or "call_failed", "The model could not read any chapter.")
        letter = Letter(book, editor, notes)
        await letter.comparison.carry_out(run)
    with run.step("writing"):
        async with run.read() as tx:
            dismissals = await read_dismissals(tx, run.novel_id)
        report = await letter.write(run, dismissals)
        findings = await asyncio.to_thread(ranked, notes.findings)
    complete = not report["missing"] and all(chapter["read"] == "whole" for chapter in report["chapters"])
    outcome = "completed" if complete else "incomplete"

    async def save(tx: Tx) -> dict[str, object]:
        kept = None if complete else book.snapshot
        await tx.run(update(reviews).filter_by(id=book.review_id).values(report=report, outcome=outcome, snapshot=kept))
        for table in (review_findings, review_readings, review_scenes) if complete else (review_findings,):
            await tx.run(delete(table).filter_by(review_id=book.review_id))
        place = ({"id": new_id(), "review_id": book.review_id, "rank": rank} for rank in range(1, len(findings) + 1))
        await tx.add(review_findings, *(vars(finding) | where for finding, where in zip(findings, place, strict=True)))
        return {"review_id": book.review_id, "outcome": outcome, "findings": len(findings)}

    return save
