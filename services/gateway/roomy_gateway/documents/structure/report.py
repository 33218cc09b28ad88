"""The import report: what was set aside, and what was guessed."""

import re
from collections import Counter
from itertools import pairwise

from roomy_core.prose import paragraph_text
from roomy_gateway.documents.model import Chapter, Notice
from roomy_gateway.documents.structure.candidates import looks_like_title

DETAILS = {
    "no_headings": "No chapter headings were found, so the text is one chapter. You can split it.",
    "headings_guessed": "Chapter headings were recognised by their look alone. Check the chapters.",
    "numbering_gaps": "The chapter numbers skip or repeat. Check that no heading was missed.",
    "blank_line_breaks": "Empty paragraphs were taken as scene breaks. Merge the scenes if they were not.",
    "contents_skipped": "The contents list was set aside.",
    "matter_kept": "Title pages, licences and the like were kept, but Chat does not read them.",
    "revisions_accepted": "Tracked changes were accepted.",
    "comments_skipped": "Comments were set aside.",
    "hidden_text_skipped": "Hidden text was set aside.",
    "images_skipped": "Pictures were set aside.",
    "tables_flattened": "Tables were read cell by cell, as paragraphs.",
    "footnotes_kept": "Footnotes and endnotes were attached to their paragraphs.",
}
_TIME_PASSES = re.compile(
    r"(?:\w+ ){0,3}(?:later|dopo|più tardi|seguente|successiv[oa])\b|(?:the )?(?:next|following) \w+|l['’]indomani",
    re.IGNORECASE,
)
_SHORTEST_CHAPTER = 1500  # characters
_LONGEST_CHAPTER = 25_000


def notices(tally: Counter[str]) -> list[Notice]:
    return [Notice(code, detail, tally[code]) for code, detail in DETAILS.items() if tally[code]]


def numbering_gaps(numbers: list[int]) -> int:
    return sum(after not in (1, before + 1) for before, after in pairwise(numbers))


def suggested_splits(chapter: Chapter) -> list[Notice]:
    """Where a text without headings might be cut: at a scene break, a short line or a leap in time."""
    places, size, position = [], 0, 0
    for scene in chapter.scenes:
        for at, paragraph in enumerate(scene.paragraphs):
            text = paragraph_text(paragraph)
            likely = size >= _SHORTEST_CHAPTER and (at == 0 or looks_like_title(text) or _TIME_PASSES.match(text[:60]))
            if likely or (size >= _LONGEST_CHAPTER and text[:1].isupper()):
                places.append(position)
                size = 0
            size += len(text)
            position += 1
    if not places:
        return []
    listed = ", ".join(str(place + 1) for place in places[:20]) + ("…" if len(places) > 20 else ".")
    return [Notice("suggested_splits", f"A chapter might start at paragraph {listed}", len(places), tuple(places))]
