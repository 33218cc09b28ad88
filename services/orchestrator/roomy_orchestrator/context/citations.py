"""Checking an answer against the manuscript: its markers, and the words that it puts in quotation marks."""

import asyncio
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress
from typing import Literal

from roomy_core.grounding import Citation
from roomy_core.inventions import with_warnings
from roomy_core.names import UNSPACED
from roomy_core.quotes import Quotable, Quote
from roomy_orchestrator.context import wording
from roomy_orchestrator.context.book import Book
from roomy_orchestrator.context.inquiry import Sources
from roomy_orchestrator.context.manuscript import Passage, Placed
from roomy_orchestrator.context.view import View

_MARKER = re.compile(r"[PE]?\d{1,6}\.\d{1,6}")
_MARKERS = re.compile(rf"\[{_MARKER.pattern}(?:\s?[,;–-]\s?{_MARKER.pattern})*\]")
_MARKER_NEXT = re.compile(rf"[\W_]{{0,5}}{_MARKERS.pattern}")
_QUOTED = re.compile(
    r'"([^"\n]{1,3000})"|“([^“”]{1,3000})”|«([^«»]{1,3000})»|„([^„“”]{1,3000})[“”]|「([^「」]{1,3000})」'
    r"|(?<!\w)‘([^‘\n]{1,3000}?)’(?!\w)|(?<![\w'])'(?=[^\W\d])((?:[^'\n]|(?<=\w)'(?=\w)){1,3000})(?<! po)'(?!\w)"
    r'|<<([^<>]{1,3000})>>|^> ?([^"“«\s>][^\n]*)',
    re.MULTILINE,
)
_INSERTION = re.compile(r"\[[^\[\]]{1,30}\]")
_WORD = re.compile(f"[{UNSPACED}]{{1,2}}|\\w+")
# «…» [2.1] ("…"): the second translates the first.
_GLOSS = re.compile(rf"[\"”»’'*_]+\s?(?:{_MARKERS.pattern})?\s?\((?:[^()\"“«‘\n]{{0,20}} )?[*_]*[\"“«‘']")
_SENTENCE_END = re.compile(r"[.!?]\s+|(?<!:)(?<!:\n)\n")
_FEWEST_WORDS = 3
_MOST_QUOTATIONS = 100
_EXCERPT = 160
_BYTES_ON_THE_LOOP = 60_000


async def check_answer(
    book: Book, sources: Sources, answer: str, *, question: str, as_of_chapter_id: str | None
) -> list[Citation]:
    """The answer's markers and quotations, in order."""
    markers, quoted = list(_marker_spans(answer)), list(_quoted_spans(answer))[:_MOST_QUOTATIONS]
    if not markers and not quoted:
        return []
    view = await book.view(as_of_chapter_id)
    citations = [_citation("marker", start, end, _source(view, sources.get(marker))) for start, end, marker in markers]
    likely = [each["place"]["scene_id"] for each in citations if each["place"]] + [str(s[0]) for s in sources.values()]
    found = await locate(view, [_INSERTION.sub("…", answer[start:end]) for start, end in quoted], likely)
    citations += (
        _citation("quotation", *span, passage) for span, passage in zip(quoted, found, strict=True) if passage
    )
    glosses = {gloss.end() for _, end in compress(quoted, found) if (gloss := _GLOSS.match(answer, end))}
    if absent := [span for span, passage in zip(quoted, found, strict=True) if not passage and span[0] not in glosses]:
        invented = await asyncio.to_thread(_attributed, view, answer, absent, question)
        citations += (_citation("quotation", *span, None) for span in invented)
    return sorted(citations, key=lambda each: each["answer_start"])


async def mark_inventions(book: Book, text: str, *, question: str, as_of_chapter_id: str | None) -> str:
    """For a text that is kept without citations: a warning is written after each quotation that fails the check."""
    citations = await check_answer(book, {}, text, question=question, as_of_chapter_id=as_of_chapter_id)
    return with_warnings(text, citations, book.manuscript.lexicon.language)


def markers_in(text: str) -> list[str]:
    return _MARKER.findall("".join(_MARKERS.findall(text)))


async def locate(view: View, quotations: Sequence[str], likely_scene_ids: Iterable[str]) -> list[Passage | None]:
    """Where each stands. The likely scenes go first, so that a repeated phrase is found where it was read."""
    quotes = [Quote(text) for text in quotations]
    found: list[Passage | None] = [None] * len(quotes)

    def look(scenes: Iterable[Placed]) -> None:
        for placed in scenes:
            if all(found):
                return
            for at, quote in enumerate(quotes):
                if not found[at] and (span := placed.scene.quotable.find(quote)):
                    found[at] = Passage(placed.passages.start, placed.chapter, placed.scene, *span)

    likely = list(filter(None, map(view.scene, dict.fromkeys(likely_scene_ids))))
    look(placed for placed in likely[:2] if placed.scene.size < _BYTES_ON_THE_LOOP)
    if not all(found):
        everywhere = (view.manuscript.placed[scene.id] for chapter in view.chapters for scene in chapter.scenes)
        await asyncio.to_thread(look, chain(likely, everywhere))
    return found


def _marker_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """One per marker. Those in one pair of brackets share it out between them."""
    for group in _MARKERS.finditer(text):
        markers = list(_MARKER.finditer(text, *group.span()))
        starts = [group.start(), *(marker.start() for marker in markers[1:]), group.end()]
        for marker, start, end in zip(markers, starts, starts[1:], strict=False):
            yield start, end, marker[0]


def _quoted_spans(answer: str) -> Iterator[tuple[int, int]]:
    for found in _QUOTED.finditer(answer):
        start, end = found.span(found.lastindex or 0)
        if marker := _MARKERS.search(answer, start, end):
            end = marker.start()
        end = start + len(answer[start:end].rstrip())
        # A word or two in quotation marks is a term under discussion, unless a passage is cited for it.
        words = len(_WORD.findall(answer, start, end))
        if words >= _FEWEST_WORDS or (words and _MARKER_NEXT.match(answer, end)):
            yield start, end


def _attributed(view: View, answer: str, absent: Sequence[tuple[int, int]], question: str) -> list[tuple[int, int]]:
    """Of quotations that are not in the text, those presented as if they were."""
    others = [view.manuscript.title, view.synopsis, view.style_notes]
    others += (f"{chapter.titles}\n{chapter.outline.summary or ''}" for chapter in view.chapters)
    for entity_id in {each for mention in view.matcher.in_question(answer) for each in mention.entity_ids}:
        others += (*view.entities[entity_id].names, *(fact.text for fact in view.facts(entity_id)))
    notes, asked = Quotable("\n".join(others)), Quotable(question)
    attributed = []
    for start, end in absent:
        lead_in = _SENTENCE_END.split(answer[max(0, start - 200) : start].rstrip("\"“«‘' <>\n"))[-1]
        quote = Quote(answer[start:end])
        # To agree that the book holds a line which the author misremembers is the likeliest way to invent one.
        excused = notes.find(quote) or (
            not wording.reports_the_text(lead_in) and (wording.offers_wording(lead_in) or asked.find(quote))
        )
        if _MARKER_NEXT.match(answer, end) or not excused:
            attributed.append((start, end))
    return attributed


def _source(view: View, source: Sequence[str | int] | None) -> Passage | None:
    placed = source and view.scene(str(source[0]))
    if not source or not placed:
        return None
    return Passage(placed.passages.start, placed.chapter, placed.scene, int(source[1]), int(source[2]))


def _citation(kind: Literal["marker", "quotation"], start: int, end: int, passage: Passage | None) -> Citation:
    return Citation(
        kind=kind,
        answer_start=start,
        answer_end=end,
        verified=passage is not None,
        place=passage.place if passage else None,
        label=passage.chapter.label if passage else "",
        excerpt=passage.text[:_EXCERPT] if passage else "",
    )
