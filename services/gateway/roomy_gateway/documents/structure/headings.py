"""Which headings are parts, which chapters and which scenes."""

from collections import Counter
from itertools import chain, pairwise
from statistics import median

from roomy_gateway.documents.blocks import Block
from roomy_gateway.documents.structure import candidates
from roomy_gateway.documents.structure.candidates import Heading, Rank, looks_like_title
from roomy_gateway.documents.structure.labels import LONGEST_HEADING, Label, is_date

_NAMED_RANKS: dict[str, Rank] = {"prologue": "prologue", "epilogue": "epilogue", "matter": "matter"}
_NAMED_RANKS["contents"] = "matter"
_NAMED = (*_NAMED_RANKS, "interlude")
# In characters: a section of about a thousand words is more likely a chapter than a scene.
_CHAPTER_SIZE = 6000


def named_rank(label: Label | None) -> Rank:
    return _NAMED_RANKS.get(label.kind, "chapter") if label else "chapter"


def exported_headings(blocks: list[Block], labels: dict[Block, Label]) -> list[Heading]:
    """Roomy's own layout: level 1 is a part if level 2 follows at once, and a chapter if not."""
    headings, in_part = [], False
    for index, block in enumerate(blocks):
        if not (block.level or block.kind):
            continue
        rank = block.kind or named_rank(labels.get(block))
        if block.level == 1:
            in_part = not block.kind and index + 1 < len(blocks) and blocks[index + 1].level == 2
            rank = "part" if in_part else rank
        elif not block.kind and (block.level > 2 or not in_part):
            rank = "scene"
        headings.append(Heading(index, block, labels.get(block), rank, block.text))
    return headings


def find_headings(blocks: list[Block], labels: dict[Block, Label], tally: Counter[str]) -> list[Heading]:
    marked = [Heading(i, b, labels.get(b)) for i, b in enumerate(blocks) if (b.level or b.kind) and not b.role]
    labelled = [Heading(i, b, labels[b]) for i, b in enumerate(blocks) if b in labels and not (b.level or b.kind)]
    headings = sorted(marked + candidates.by_keyword(labelled), key=lambda heading: heading.index)
    level = _chapter_level(blocks, headings)
    for heading in headings:
        heading.rank = _rank(heading, level)

    chapters = [h for h in headings if h.rank == "chapter" and not h.says("interlude")]
    runs = candidates.by_number(blocks, labelled)
    if len(chapters) < 2 and runs and candidates.spans_the_book(blocks, runs[0]):
        if not any(chapter.says("chapter") for chapter in chapters):
            chapters = runs.pop(0)
            headings += chapters
    elif not chapters and not any(heading.rank == "part" for heading in headings):
        taken = {h.block for h in (*marked, *chain(*runs))} | {h.block for h in labelled if not h.says("number")}
        chapters = [h for h in candidates.by_look(blocks) if h.block not in taken]
        tally["headings_guessed"] += len(chapters)
        headings += chapters
    for heading in (heading for run in runs for heading in run if heading.label and not heading.label.title):
        heading.rank = "scene"
        headings.append(heading)
    known = set(headings)
    headings += candidates.by_gap([h for h in labelled if h not in known], chapters)
    for heading in candidates.by_name(labelled, chapters or [h for h in headings if h.rank == "part"]):
        heading.rank = named_rank(heading.label)
        headings.append(heading)

    headings.sort(key=lambda heading: heading.index)
    for heading in headings:
        heading.title = _one_line(heading.block.text)
    headings = _join_subheadings(headings)
    _join_titles(blocks, headings)
    _settle_parts(blocks, [heading for heading in headings if heading.rank != "scene"], level)
    _settle_frame([heading for heading in headings if heading.rank not in ("scene", "part")])
    return headings


def _chapter_level(blocks: list[Block], headings: list[Heading]) -> int:
    """The heading level that chapters use; 0 if they use no style."""
    story = [h for h in headings if not h.says("part", "scene", *_NAMED) and h.block.kind in (None, "chapter")]
    declared = Counter(h.block.level for h in story if h.says("chapter") or (h.block.kind and h.block.level))
    levels = sorted({h.block.level for h in story} - {0})
    if declared:
        level, count = declared.most_common(1)[0]
        if level or count >= sum(h.block.level > 0 for h in story):
            return level
    offsets = candidates.offsets_of(blocks)
    ends = [*(heading.index for heading in headings[1:]), len(blocks)]
    sizes = {h: offsets[end] - offsets[h.index + 1] for h, end in zip(headings, ends, strict=False)}
    for level, deeper in pairwise(levels):
        upper, lower = ([h for h in story if h.block.level == n] for n in (level, deeper))
        numbers = [h.number for h in lower if h.number]
        numbered_through = len(numbers) * 2 > len(lower) and numbers.count(1) == 1 and len(upper) > 1
        long = median(sizes[h] for h in lower) >= _CHAPTER_SIZE and len(upper) <= 12
        hollow = median(sizes[h] for h in upper) < 600 and len(lower) > len(upper)
        strays = len(upper) == 1 and len(lower) > 2 and upper[0].index > lower[-1].index
        names_book = len(upper) == 1 and not upper[0].number and len(numbers) > 2 and len(numbers) * 2 > len(lower)
        if not (strays or names_book or (hollow and (numbered_through or long))):
            return level
    return levels[-1] if levels else 0


def _rank(heading: Heading, chapter_level: int) -> Rank:
    block = heading.block
    if heading.says("part") and block.kind in (None, "chapter") and not 0 < chapter_level < block.level:
        return "part"
    if block.kind:
        return block.kind
    if heading.says("chapter"):
        return "chapter"
    if heading.says("scene") or (0 < chapter_level < block.level and not heading.says("prologue", "epilogue")):
        return "scene"
    if heading.says(*_NAMED):
        return named_rank(heading.label)
    return "chapter" if chapter_level else "scene"


def _one_line(text: str) -> str:
    first, *rest = (" ".join(line.split()) for line in text.split("\n"))
    return _joined(first, " ".join(filter(None, rest)))


def _joined(first: str, second: str) -> str:
    if not first or not second:
        return first or second
    return f"{first}{'.' if first[-1].isalnum() and not second[0].islower() else ''} {second}"


def _is_bare(heading: Heading) -> bool:
    return heading.rank != "scene" and heading.length == 1 and heading.label is not None and not heading.label.title


def _join_subheadings(headings: list[Heading]) -> list[Heading]:
    """A number and a title in two headings, one under the other, are one heading."""
    kept: list[Heading] = []
    for heading, after in zip(headings, [*headings[1:], None], strict=False):
        above = kept[-1] if kept else None
        only_child = heading.rank != "scene" or after is None or after.rank != "scene"
        if (
            above
            and above.rank == "chapter"
            and _is_bare(above)
            and heading.index == above.index + 1
            and heading.label is None
            and not heading.block.kind
            and only_child
        ):
            above.title, above.length = _joined(above.title, heading.title), 2
        else:
            kept.append(heading)
    return kept


def _join_titles(blocks: list[Block], headings: list[Heading]) -> None:
    """Take the line under a bare number as its title or summary, if that is the book's habit."""
    taken = {heading.index + offset for heading in headings for offset in range(heading.length)}
    bare = [heading for heading in headings if _is_bare(heading)]
    below = {}
    for heading in bare:
        at = heading.index + 1
        if at + 1 < len(blocks) and at not in taken and (at + 1 not in taken or heading.rank == "part"):
            block = blocks[at]
            if not block.role and len(block.text) <= LONGEST_HEADING and not is_date(block.text):
                below[heading] = block
    titles = {h for h, block in below.items() if looks_like_title(block.text.replace("\n", " "))}
    set_off = {h for h, block in below.items() if blocks[h.index + 2].gap > max(block.gap, 1) or block.gap < 0}
    chapters = {heading for heading in bare if heading.rank == "chapter"}
    chosen = {h for h in titles if h.rank == "part" and (h.index + 2 in taken or not chapters)}
    if len(set_off & chapters) >= max(len(chapters) * 0.8, 2):
        chosen |= titles | (set_off & chapters)
    elif len(titles & chapters) > len(chapters) * 0.6:
        chosen |= titles | {h for h in chapters & below.keys() if looks_like_title(below[h].text.rstrip("?!"))}
    for heading in chosen:
        heading.title, heading.length = _joined(heading.title, " ".join(below[heading].text.split())), 2


def _settle_parts(blocks: list[Block], headings: list[Heading], chapter_level: int) -> None:
    """A heading that only introduces chapters is a part, and a part without chapters is a chapter."""
    following: Heading | None = None
    divided = False  # whether a chapter comes before the next part
    seen_chapter = next((heading.index for heading in headings if heading.rank == "chapter"), len(blocks))
    for heading in reversed(headings):
        body = following.index - heading.index - heading.length if following else len(blocks)
        if following and following.rank == "chapter" and not following.says("part") and not heading.block.kind:
            above = 0 < heading.block.level < chapter_level and not heading.says("chapter", *_NAMED)
            restarts = heading.rank == "epilogue" and following.number == 1 and heading.index > seen_chapter
            if (above and body <= 5) or (restarts and body == 0):
                heading.rank = "part"
        if heading.rank == "part":
            if not divided and not (following and following.rank == "part" and body == 0):
                heading.rank = "chapter"
            divided = False
        elif heading.rank == "chapter":
            divided = True
        following = heading


def _settle_frame(headings: list[Heading]) -> None:
    """Unnumbered sections around numbered chapters frame the story; "matter" within it is story."""
    places = [at for at, heading in enumerate(headings) if heading.rank == "chapter"]
    numbered = [at for at in places if headings[at].number is not None]
    if len(numbered) >= max(3, len(places) * 0.7):
        for at in places:
            heading = headings[at]
            if heading.block.kind or heading.says("chapter"):
                continue
            if at < numbered[0] and headings[numbered[0]].number == 1:
                heading.rank = "prologue"
            elif at > numbered[-1]:
                heading.rank = "epilogue"
        places = [at for at in places if headings[at].rank == "chapter"]
    for at, heading in enumerate(headings):
        inside = heading.rank == "matter" and places and places[0] < at < places[-1]
        letter = heading.rank == "prologue" and heading.number is not None and not places  # a novel in letters
        if (inside or letter) and not heading.block.kind:
            heading.rank = "chapter"
