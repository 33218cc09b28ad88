"""Reading the chapters. Each reply is stored with the review as it arrives, so no ending of a run loses it."""

import asyncio

from roomy_core.db import Tx
from roomy_core.ids import new_id
from roomy_core.jobs import JobRequest, JobResult
from roomy_core.tables.reviews import review_readings
from roomy_orchestrator.context.markup import shortened
from roomy_orchestrator.review.asking import Editor
from roomy_orchestrator.review.snapshot import BookCopy, ChapterText, chapter_texts
from roomy_orchestrator.runs import Run
from roomy_orchestrator.whole_book.stages import gather_unless_down, planned
from roomy_orchestrator.whole_book.tasks import cut

# A chapter's index, and two offsets in its text.
Piece = tuple[int, int, int]

_HEADING_TOKENS = 30
_MOST_STYLE_TOKENS = 400


async def read_chapters(run: Run, book: BookCopy, editor: Editor) -> str | None:
    """Reads whatever no earlier run has. Returns the code of a failure that remains, if there is one."""
    results = await _read(run, book, editor, "reading", parts=1)
    if any(result.error for result in results):
        # A reply that was cut off or malformed often comes right when there is less to read.
        results = await _read(run, book, editor, "rereading", parts=2)
    return next((result.error for result in results if result.error), None)


async def _read(run: Run, book: BookCopy, editor: Editor, batch: str, parts: int) -> list[JobResult]:
    async def planner() -> tuple[list[Piece], list[JobRequest]]:
        asked = []
        async for chapters in chapter_texts(run, book):
            asked += await asyncio.to_thread(_requests, chapters, book, editor, parts)
        return [piece for piece, _ in asked], [request for _, request in asked]

    async def store(tx: Tx, position: int, result: JobResult) -> None:
        if not result.error:
            place = dict(zip(("chapter", "start", "stop"), pieces[position], strict=True))
            await tx.add(review_readings, {"id": new_id(), "review_id": book.review_id, "reply": result.text, **place})

    pieces: list[Piece] = await planned(run, batch, editor.task("reading"), planner)
    return await gather_unless_down(run, batch, store)


def _requests(
    chapters: list[ChapterText], book: BookCopy, editor: Editor, parts: int
) -> list[tuple[Piece, JobRequest]]:
    room = editor.task("reading").room
    style_tokens = min(_MOST_STYLE_TOKENS, room // 10) if book.snapshot["style_notes"] else 0
    style_notes = shortened(book.snapshot["style_notes"], style_tokens)
    asked = []
    for chapter in chapters:
        outline = book.snapshot["chapters"][chapter.index]
        heading = shortened(f"{editor.chapter_name(outline)}: {outline['title']}".strip(": "), _HEADING_TOKENS)
        for offset, end in chapter.unread():
            text = chapter.text[offset:end]
            for start, stop in _even_pieces(text, room - style_tokens - _HEADING_TOKENS, parts):
                request = editor.request("reading", style_notes=style_notes, chapter=heading, passage=text[start:stop])
                asked.append(((chapter.index, offset + start, offset + stop), request))
    return asked


def _even_pieces(text: str, room: int, fewest: int) -> list[tuple[int, int]]:
    """Of like size, since a few lines left over at a chapter's end would be judged as if they were a scene."""
    tokens = len(text.encode()) // 3 + 2
    count = max(fewest, -(-tokens // room))
    return cut(text, min(room, max(100, tokens * 6 // (5 * count))))
