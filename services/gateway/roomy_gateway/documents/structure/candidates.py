"""Headings that no style marks: known by their words, their numbering, or their look."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from roomy_gateway.documents.blocks import Block, ends_sentence
from roomy_gateway.documents.model import ChapterKind
from roomy_gateway.documents.structure.labels import Label, is_separator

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
    families: dict[str, list[Heading]] = defaultdict(list)
    for heading in labelled:
        if heading.label and heading.label.kind == "number" and len(heading.label.title) <= 300:
            families[heading.label.spelling].append(heading)
    runs = []
    for family in families.values():
        places = {heading.index for heading in family}
        apart = [h for h in family if h.index - 1 not in places and h.index + 1 not in places]  # not a list
        bare = [h for h in apart if h.label and not h.label.title]
        terse = [h for h in apart if h.label and (not h.label.title or looks_like_title(h.label.title))]
        run = _in_sequence(terse if len(terse) * 2 > len(apart) else apart)
        if len(bare) >= len(run) * 0.8:
            run = _in_sequence(bare)
        # Page numbers, left by a conversion from PDF, fall in mid-sentence.
        interrupting = sum(h.index + 1 < len(blocks) and blocks[h.index + 1].text[:1].islower() for h in run)
        if len(run) >= 2 and (interrupting * 4 < len(run) or len(run) < 5):
            runs.append(run)
    return sorted(runs, key=lambda run: (sum(h.number == 1 for h in run) > 1, run[0].index))


def spans_the_book(blocks: list[Block], run: list[Heading]) -> bool:
    """Whether these headings divide the whole text, and not one passage of it."""
    offsets = [0, *accumulate(len(block.text) for block in blocks)]
    covered = offsets[run[-1].index] - offsets[run[0].index]
    return offsets[-1] < 3000 or covered > offsets[-1] * (0.1 if len(run) == 2 else 0.25)


def by_look(blocks: list[Block]) -> list[Heading]:
    """Short lines that are all set off in the same way, for books whose chapters have only names."""
    looks: dict[tuple[bool, ...], list[Heading]] = defaultdict(list)
    gaps = sorted(block.gap for block in blocks)
    usual_gap = gaps[len(gaps) // 3] if gaps else 0
    for index, block in enumerate(blocks[:-1]):
        if block.role or len(block.text) > 70:
            continue
        bold = all(span.get("bold") for span in block.spans)
        if not looks_like_title(block.text.rstrip("?!.") if bold or block.prominent else block.text):
            continue
        look: tuple[bool, ...] = (bold, block.prominent, block.text.isupper())
        if not any(look):
            look = (*look, block.new_page or block.gap > usual_gap or index == 0)
        if any(look) and not all(looks_like_title(after.text) for after in blocks[index + 1 : index + 3]):
            looks[look].append(Heading(index, block, None))
    runs = [
        run
        for look, run in looks.items()
        if len(run) >= (2 if look[0] or look[1] else 3) and len(run) * 2 <= len(blocks) and spans_the_book(blocks, run)
    ]
    return max(runs, key=lambda run: (sum(h.block.new_page for h in run), len(run)), default=[])
