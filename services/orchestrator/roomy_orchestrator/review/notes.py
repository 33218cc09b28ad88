"""The readings, checked against the snapshot. Nothing later sees a quotation that did not pass here."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

import orjson

from roomy_core.db import select
from roomy_core.reviews import Quotation, ReviewedChapter, SnapshotChapter
from roomy_core.tables.reviews import review_readings
from roomy_orchestrator.review.cast import Cast
from roomy_orchestrator.review.findings import Finding, line
from roomy_orchestrator.review.snapshot import BookCopy, ChapterText, chapter_texts
from roomy_orchestrator.runs import Run

# Of any one list in one reply.
_MOST_ITEMS = 20


class Statement(NamedTuple):
    """What the text says of someone, or without a quotation, what the World does."""

    topic: str
    text: str
    quotation: Quotation | None


class Note(NamedTuple):
    """A line on the chapters between two indexes."""

    first: int
    last: int
    text: str


@dataclass
class Notes:
    cast: Cast
    chapters: list[ReviewedChapter] = field(default_factory=list)
    summaries: list[Note] = field(default_factory=list)
    key_quotes: dict[int, Quotation] = field(default_factory=dict)
    changes: defaultdict[str, list[Note]] = field(default_factory=lambda: defaultdict(list))
    statements: defaultdict[str, list[Statement]] = field(default_factory=lambda: defaultdict(list))
    findings: list[Finding] = field(default_factory=list)
    dropped: int = 0

    def add(self, chapters: list[ChapterText], outline: list[SnapshotChapter]) -> None:
        for chapter in chapters:
            self.cast.count(chapter.index, chapter.text)
            replies = [orjson.loads(reading.reply) for reading in chapter.readings]
            summaries = [text for reply in replies if (text := line(reply["summary"]))]
            self.summaries += (Note(chapter.index, chapter.index, text) for text in summaries)
            for reply in replies:
                self._check(chapter, reply)
            self.chapters.append(
                ReviewedChapter(
                    **outline[chapter.index],
                    read="no" if not replies else "partly" if chapter.unread() else "whole",
                    summary=line(" ".join(summaries), 400),
                    tension=round(fmean(min(5, max(1, each["tension"])) for each in replies), 1) if replies else None,
                )
            )

    def _check(self, chapter: ChapterText, reply: dict[str, Any]) -> None:
        if chapter.index not in self.key_quotes and (quotation := chapter.quotation(reply["key_quote"])):
            self.key_quotes[chapter.index] = quotation
        for character in reply["characters"][:_MOST_ITEMS]:
            if change := line(character["change"]):
                self.changes[self.cast.key(character["name"])].append(Note(chapter.index, chapter.index, change))
        stated = set()
        for fact in reply["facts"][:_MOST_ITEMS]:
            key, quotation = self.cast.key(fact["about"]), chapter.quotation(fact["quote"])
            if key and quotation and (key, quotation["text"]) not in stated:
                stated.add((key, quotation["text"]))
                self.statements[key].append(Statement(fact["topic"], quotation["text"], quotation))
        for problem in reply["problems"][:_MOST_ITEMS]:
            if quotation := chapter.quotation(problem["quote"]):
                self.findings.append(Finding.of(problem["kind"], problem, [quotation]))
            else:
                self.dropped += 1


async def check_readings(run: Run, book: BookCopy) -> Notes:
    query = select(review_readings, review_readings.c.reply).filter_by(review_id=book.review_id)
    async with run.read() as tx:
        rows = await tx.all(query)
    named = (each["name"] for row in rows for each in orjson.loads(row.reply)["characters"][:_MOST_ITEMS])
    notes = Notes(await asyncio.to_thread(Cast, book.snapshot["entities"], named))
    async for chapters in chapter_texts(run, book):
        await asyncio.to_thread(notes.add, chapters, book.snapshot["chapters"])
    return notes
