"""Headings that no style marks: known by their words, their numbering, or their look."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median
from typing import Literal

from roomy_gateway.documents.blocks import Block, ends_sentence
from roomy_gateway.documents.model import ChapterKind
from roomy_gateway.documents.structure.labels import Label, is_date, is_separator

Rank = ChapterKind | Literal["part", "scene"]


@dataclass(slots=True, eq=False)
class Heading:
    index: int
    block: Block
    label: Label | None
    rank: Rank = "chapter"
    title: str = ""
    length: int = 1  # in blocks: a title may stand below its number

    @property
    def number(self) -> int | None:
        return self.label.number if self.label else None

    def says(self, *kinds: str) -> bool:
        return self.label is not None and self.label.kind in kinds


def looks_like_title(text: str) -> bool:
    if not 0 < len(text) <= 90 or text[0] in "—–-«<[" or text[0].islower() or text[-1] in ",;:":
        return False
    if text.isupper():
        return text[0] not in '"“' or text[-2:-1] not in ".!?,"
    return len(text.split()) <= 12 and not ends_sentence(text.rstrip(")")) and not is_separator(text)


def _in_sequence(headings: list[Heading]) -> list[Heading]:
    """Those whose number continues a near neighbour's. One number may be skipped, and one stranger may intrude."""
    numbers = [heading.number or 0 for heading in headings]
    return [
        heading
        for at, (heading, number) in enumerate(zip(headings, numbers, strict=True))
        if number - 1 in numbers[max(at - 1, 0) : at]
        or number + 1 in numbers[at + 1 : at + 2]
        or any(0 < number - before <= 2 for before in numbers[max(at - 2, 0) : at])
        or (at == 0 and any(0 < after - number <= 2 for after in numbers[1:3]))
    ]


def by_keyword(labelled: list[Heading]) -> list[Heading]:
    """Lines such as "Chapter 3". One that reads as a sentence must also fit the numbering."""
    found: list[Heading] = []
    for kind in ("part", "chapter", "scene"):
        same = [heading for heading in labelled if heading.says(kind)]
        ordered = set(_in_sequence(same))
        for heading in same:
            text, title = heading.block.text, heading.label.title if heading.label else ""
            plain = looks_like_title(title) if title else not (text[0].islower() and ends_sentence(text))
            if kind == "part" and ends_sentence(text) and not text.isupper():
                plain = False
            if plain or heading in ordered or (len(same) == 1 and heading.index == 0):
                found.append(heading)
    return found


def by_name(labelled: list[Heading], chapters: list[Heading]) -> list[Heading]:
    """Lines such as "Prologue". Matter is believed only outside the story, since Chat will not read it."""
    first = min((heading.index for heading in chapters), default=0)
    last = max((heading.index for heading in chapters), default=0)
    found = []
    for heading in labelled:
        if heading.label is None or not heading.says("prologue", "interlude", "epilogue", "matter"):
            continue
        text, title = heading.block.text, heading.label.title
        inside = first < heading.index < last
        if text[0].islower() or (title and not looks_like_title(title)):
            continue
        if heading.says("prologue") and heading.number is not None and heading.index > first:
            continue  # a letter that a character writes
        if heading.says("matter") and (inside or title):
            continue
        if not (ends_sentence(text) and not text.isupper() and heading.index > first and not heading.says("epilogue")):
            found.append(heading)
    return found


def by_number(blocks: list[Block], labelled: list[Heading]) -> list[list[Heading]]:
    """Runs of bare numbers, a list for each way of writing them; the likeliest to be chapters comes first."""
    families: dict[tuple[str, bool], list[Heading]] = defaultdict(list)
    for heading in _outside_lists(labelled):
        if heading.label and len(heading.label.title) <= 300:
            spoken = heading.label.spelling == "words" and heading.block.text.endswith(".")
            families[heading.label.spelling, spoken].append(heading)
    offsets = offsets_of(blocks)
    runs = []
    for family in families.values():
        bare = [h for h in family if h.label and not h.label.title]
        terse = [h for h in family if h.label and (not h.label.title or looks_like_title(h.label.title.rstrip("?!…")))]
        run = _in_sequence(terse if len(terse) * 2 > len(family) else family)
        if len(bare) >= len(run) * 0.8:
            run = _in_sequence(bare)
        if not run and len(countdown := _in_sequence(bare[::-1])) > 3:
            run = countdown[::-1]
        if len(run) < 2:
            continue
        # Page numbers, left by a conversion from PDF, fall in mid-sentence.
        interrupting = sum(h.index + 1 < len(blocks) and blocks[h.index + 1].text[:1].islower() for h in run)
        # A character who counts aloud does it within the story, a line or two apart.
        counting = (
            offsets[run[0].index] > 300 and median(offsets[b.index] - offsets[a.index] for a, b in pairwise(run)) < 200
        )
        if not counting and (interrupting * 4 < len(run) or len(run) < 5):
            runs.append(run)
    return sorted(runs, key=lambda run: (sum(h.number == 1 for h in run) > 1, run[0].index))


def _outside_lists(labelled: list[Heading]) -> list[Heading]:
    """Bare numbers, without those that stand in a row and are written alike."""
    spellings = {h.index: h.label.spelling for h in labelled if h.label and h.says("number")}
    return [
        h
        for h in labelled
        if h.index in spellings and spellings[h.index] not in (spellings.get(h.index - 1), spellings.get(h.index + 1))
    ]


def by_gap(labelled: list[Heading], chapters: list[Heading]) -> list[Heading]:
    """Lines with just the number that the chapters skip: the author forgot the style, or the word "Chapter"."""
    numbered = [chapter for chapter in chapters if chapter.number is not None]
    places = [chapter.index for chapter in numbered]
    found: dict[tuple[int, int], Heading] = {}
    for heading in _outside_lists(labelled):
        at = bisect(places, heading.index)
        between = 0 < at < len(places) and places[at - 1] != heading.index
        if between and heading.number and len(heading.block.text) <= 90:
            before, after = numbered[at - 1].number or 0, numbered[at].number or 0
            if before < heading.number < after <= before + 4:
                found.setdefault((at, heading.number), heading)
    return list(found.values())


def offsets_of(blocks: list[Block]) -> list[int]:
    """The characters before each block, and last the whole length."""
    return [0, *accumulate(len(block.text) for block in blocks)]


def spans_the_book(blocks: list[Block], run: list[Heading]) -> bool:
    """Whether these headings divide the whole text, and not one passage of it."""
    offsets = offsets_of(blocks)
    covered = offsets[run[-1].index] - offsets[run[0].index]
    return offsets[-1] < 3000 or covered > offsets[-1] * (0.1 if len(run) == 2 else 0.25)


def by_look(blocks: list[Block]) -> list[Heading]:
    """Short lines that are all set off in the same way, for books whose chapters have only names."""
    looks: dict[tuple[str, ...], list[Heading]] = defaultdict(list)
    gaps = sorted(block.gap for block in blocks)
    usual_gap = gaps[len(gaps) // 3] if gaps else 0
    for index, block in enumerate(blocks[:-1]):
        if block.role or not 0 < len(block.text) <= 70:
            continue
        look = _look(block, 2 if block.new_page or index == 0 else block.gap - usual_gap)
        if look and not all(looks_like_title(after.text) for after in blocks[index + 1 : index + 3]):
            looks[look].append(Heading(index, block, None))
    offsets = offsets_of(blocks)
    runs = []
    for look, run in looks.items():
        if "bold" in look or "prominent" in look:
            likely = sum(looks_like_title(h.block.text.rstrip("?!.")) for h in run) >= max(2, len(run) / 2)
        else:  # signs and letters look the same, but they do not open the book
            enough = len(run) >= (2 if run[-1].block.new_page else 3)
            likely = enough and offsets[run[0].index] <= max(offsets[-1] * 0.15, 300)
        if likely and len(run) * 2 <= len(blocks) and spans_the_book(blocks, run):
            runs.append((sum(h.block.new_page for h in run), "bold" in look or "prominent" in look, len(run), run))
    return max(runs, key=lambda scored: scored[:3])[3] if runs else []


def _look(block: Block, space: int) -> tuple[str, ...]:
    """How a line is set off, if it could be a title. `space` is the unusual blank lines above it."""
    text = block.text
    strong = {"bold": all(span.get("bold") for span in block.spans if span["text"]), "prominent": block.prominent}
    if any(strong.values()):
        heading = text[0] not in "—–-" and text[-1] not in ",;:" and "\n" not in text.strip()
        heading &= not ends_sentence(text) or len(text.split()) <= 6
        return (
            (*(name for name, has in strong.items() if has), "capitals" * text.isupper())
            if heading or looks_like_title(text)
            else ()
        )
    if is_date(text):
        return ("date",)
    if not (looks_like_title(text.rstrip("?!") if space > 1 else text) and text[0].isalnum()):
        return ()
    if text.isupper():
        return ("capitals", "full stop" * text.rstrip('"”»').endswith("."))
    return ("italic",) if all(span.get("italic") for span in block.spans) else ("apart",) * (space > 0)
