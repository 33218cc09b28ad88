"""The text that a review reads: the copy taken when it was accepted, never the manuscript."""

import re
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from roomy_core.db import Row, select
from roomy_core.names import splits_word
from roomy_core.quotes import Quotable, Quote
from roomy_core.reviews import Quotation, Snapshot
from roomy_core.tables.reviews import review_readings, review_scenes
from roomy_orchestrator.runs import Run

_SCENE_BREAK = "\n\n* * *\n\n"
_WORDS_AT_ONCE = 100_000
# Two or three words occur anywhere, and so prove nothing.
_SHORTEST_QUOTE_BYTES = 12
_LONGEST_QUOTE = 1500
_LONGEST_SENTENCE = 300
_SENTENCE_END = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bDr)[.!?…][\"'’”»]*\s+|[。！？\n]+")


@dataclass(frozen=True)
class BookCopy:
    review_id: str
    title: str
    snapshot: Snapshot


@dataclass
class ChapterText:
    index: int
    id: str
    scenes: Sequence[Row]
    readings: Sequence[Row]
    """In order of `start`. Their offsets refer to `text`."""

    @cached_property
    def text(self) -> str:
        return _SCENE_BREAK.join(scene.text for scene in self.scenes)

    def unread(self) -> list[tuple[int, int]]:
        edges = [0, *(edge for reading in self.readings for edge in (reading.start, reading.stop)), len(self.text)]
        return [
            (start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if self.text[start:end].strip()
        ]

    def quotation(self, words: str) -> Quotation | None:
        quote = Quote(words[:_LONGEST_QUOTE])
        if sum(map(len, quote.pieces)) < _SHORTEST_QUOTE_BYTES:
            return None
        for scene, span in self._searches(quote):
            if span:
                return Quotation(
                    chapter=self.index,
                    chapter_id=self.id,
                    scene_id=scene.scene_id,
                    start=span[0],
                    text=scene.text[span[0] : span[1]],
                    sentence=_sentence(scene.text, *span),
                )
        return None

    def _searches(self, quote: Quote) -> Iterator[tuple[Row, tuple[int, int] | None]]:
        # Most quotations are exact, and the workers stand idle while a book's are checked.
        for scene in self.scenes:
            start = scene.text.find(quote.text)
            span = (start, start + len(quote.text))
            if start >= 0 and not any(splits_word(scene.text, edge) for edge in span):
                yield scene, span
        for scene, quotable in zip(self.scenes, self._quotables, strict=True):
            yield scene, quotable.find(quote)

    @cached_property
    def _quotables(self) -> list[Quotable]:
        return [Quotable(scene.text) for scene in self.scenes]


async def chapter_texts(run: Run, book: BookCopy) -> AsyncIterator[list[ChapterText]]:
    """A few chapters at a time, so that a long novel is never in memory whole."""
    chapters = book.snapshot["chapters"]
    first = words = 0
    for last, chapter in enumerate(chapters):
        words += chapter["words"]
        if words < _WORDS_AT_ONCE and last < len(chapters) - 1:
            continue
        scenes, readings = defaultdict[int, list[Row]](list), defaultdict[int, list[Row]](list)
        async with run.read() as tx:
            for table, order, found in ((review_scenes, "position", scenes), (review_readings, "start", readings)):
                query = select(table).filter_by(review_id=book.review_id).where(table.c.chapter.between(first, last))
                for row in await tx.all(query.order_by(table.c.chapter, table.c[order])):
                    found[row.chapter].append(row)
        yield [ChapterText(at, chapters[at]["id"], scenes[at], readings[at]) for at in range(first, last + 1)]
        first, words = last + 1, 0


def _sentence(text: str, start: int, end: int) -> str:
    low, high = max(0, start - _LONGEST_SENTENCE), end + _LONGEST_SENTENCE
    opening = max((found.end() for found in _SENTENCE_END.finditer(text, low, start)), default=low)
    # The quotation may already end with its sentence's stop and closing mark.
    closing = _SENTENCE_END.search(text, max(start, end - 3), high)
    return text[opening : max(end, closing.end()) if closing else high].strip()
