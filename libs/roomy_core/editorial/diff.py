"""The word-level diff behind a proposed version: its changes, and the text that any choice of them gives."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from typing_extensions import TypedDict

from roomy_core.editorial.tokens import SENTENCE_ENDS, Token, assemble, tokenise
from roomy_core.prose import Paragraph, plain_text

# The best alignment keeps a bit for each pair of words. Past that, the second best needs only time.
_PAIRS_FOR_THE_BEST = 100_000_000
_MOST_PAIRS = 4_000_000_000
_MOST_BETWEEN = 16
# A change fits an edited scene only if two words on each side of it are untouched too.
_MARGIN = 4
# In characters. A shorter paragraph is quick to compare, and may equal a scrap of another.
_LONG_PARAGRAPH = 50


class Segment(TypedDict):
    """A stretch of a scene. Its first paragraph continues the last of the segment before it."""

    old: list[Paragraph]
    new: list[Paragraph] | None
    """Null where nothing changes."""


class Gap(NamedTuple):
    """`old[a:b]` stands where `new[c:d]` does."""

    a: int
    b: int
    c: int
    d: int


def compare(old: Sequence[Token], new: Sequence[Token]) -> list[Segment]:
    segments: list[Segment] = []
    at = 0
    for a, b, c, d in _between_words(_recast(readable(gaps(old, new), old, new), old), old, new):
        if a > at:
            segments.append({"old": assemble(old[at:a]), "new": None})
        segments.append({"old": assemble(old[a:b]), "new": assemble(new[c:d])})
        at = b
    return [*segments, {"old": assemble(old[at:]), "new": None}] if at < len(old) else segments


def count_changes(segments: Sequence[Segment]) -> int:
    return sum(segment["new"] is not None for segment in segments)


def gaps(old: Sequence[Token], new: Sequence[Token]) -> list[Gap]:
    """Where the two differ. Equal paragraphs are paired first, then equal words; spaces would pair with anything."""
    edges = [
        [0, *(at + 1 for at, token in enumerate(side) if token.text[:1] == "\0"), len(side)] for side in (old, new)
    ]
    was, now = ([tuple(side[i:j]) for i, j in pairwise(at)] for side, at in zip((old, new), edges, strict=True))
    found = []
    for i, j, k, m in unequal(was, now):
        block = Gap(edges[0][i], edges[0][j], edges[1][k], edges[1][m])
        left = [at for at in range(block.a, block.b) if not old[at].text.isspace()]
        right = [at for at in range(block.c, block.d) if not new[at].text.isspace()]
        words = ((left[x], right[y]) for x, y in _pairs([old[at] for at in left], [new[at] for at in right]))
        for a, b, c, d in _around(words, block):
            while a < b and c < d and old[a] == new[c]:
                a, c = a + 1, c + 1
            while a < b and c < d and old[b - 1] == new[d - 1]:
                b, d = b - 1, d - 1
            if a < b or c < d:
                found.append(Gap(a, b, c, d))
    limits = [*(gap.a - 1 for gap in found[1:]), len(old)]
    return [_slid(gap, limit, old, new) for gap, limit in zip(found, limits, strict=False)]


def unequal(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[Gap]:
    """The stretches that are left when equal items have been paired."""
    return _around(_pairs(old, new), Gap(0, len(old), 0, len(new)))


def _slid(gap: Gap, limit: int, old: Sequence[Token], new: Sequence[Token]) -> Gap:
    """An added or removed paragraph should end with its own full stop, not begin with its neighbour's."""
    a, b, c, d = gap
    side, start, end = (new, c, d) if a == b else (old, a, b)
    if (a == b or c == d) and not _at_edge(side, start - 1):
        for step in range(min(limit - b, end - start - 1, _MOST_BETWEEN) + 1):
            if side[start + step].is_break:
                return Gap(a + step, b + step, c + step, d + step)
            if end + step == len(side) or side[start + step] != side[end + step]:
                break
    return gap


def _pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    from rapidfuzz.distance import Indel, Levenshtein

    if (size := len(old) * len(new)) > _MOST_PAIRS:
        return
    # The library would take equal hashes for equal items.
    numbers: dict[Hashable, int] = {}
    sides = ([numbers.setdefault(item, len(numbers)) for item in side] for side in (old, new))
    for block in (Indel if size <= _PAIRS_FOR_THE_BEST else Levenshtein).editops(*sides).as_matching_blocks():
        yield from zip(range(block.a, block.a + block.size), range(block.b, block.b + block.size), strict=True)


def _around(pairs: Iterator[tuple[int, int]], whole: Gap) -> Iterator[Gap]:
    a, c = whole.a, whole.c
    for b, d in (*pairs, (whole.b, whole.d)):
        if a < b or c < d:
            yield Gap(a, b, c, d)
        a, c = b + 1, d + 1


def readable(found: Sequence[Gap], old: Sequence[Token], new: Sequence[Token]) -> list[Gap]:
    """Joins neighbours with only a chance word or comma between them, so that a rewritten phrase is one change."""

    def size(gap: Gap) -> int:
        return max(sum(len(token.text) for token in side) for side in (old[gap.a : gap.b], new[gap.c : gap.d]))

    joined: list[tuple[Gap, int]] = []
    for gap in found:
        length = size(gap)
        while joined and gap.a - joined[-1][0].b <= _MOST_BETWEEN:
            before, its_length = joined[-1]
            between = "".join(token.text for token in old[before.b : gap.a])
            two_words = all(each.b - each.a == each.d - each.c == 1 for each in (before, gap))
            most = 0 if two_words else min(_MOST_BETWEEN, length / 2, its_length / 2)
            if "\0" in between or (between.strip() and len(between) > most):
                break
            gap, length = Gap(before.a, gap.b, before.c, gap.d), its_length + len(between) + length
            joined.pop()
        joined.append((gap, length))
    return [gap for gap, _ in joined]


def _recast(found: Sequence[Gap], old: Sequence[Token]) -> list[Gap]:
    """A sentence that is mostly new is one change: in scraps it could be neither read nor half accepted."""
    ends = [at for at, token in enumerate(old) if token.text in SENTENCE_ENDS or token.is_break] + [len(old)]
    result = []
    for sentence, group in groupby(found, lambda gap: bisect_left(ends, gap.a)):
        within = list(group)
        first, last = within[0], within[-1]
        length = max(ends[sentence], last.b) - (ends[sentence - 1] if sentence else 0)
        kept = length - sum(gap.b - gap.a for gap in within)
        # The space on each side of a change would count as kept.
        recast = len(within) > 2 and kept - len(within) < length / 2
        result += [Gap(first.a, last.b, first.c, last.d)] if recast else within
    return result


def _between_words(found: Sequence[Gap], old: Sequence[Token], new: Sequence[Token]) -> list[Gap]:
    """Widens a change that joins or splits paragraphs up to white space, since pandoc puts a space at each join."""

    def inside(side: Sequence[Token], at: int) -> bool:
        return 0 < at < len(side) and not side[at - 1].is_blank and not side[at].is_blank

    widened: list[Gap] = []
    pending = list(reversed(found))
    while pending:
        a, b, c, d = pending.pop()
        if any(token.is_break for token in (*old[a:b], *new[c:d])):
            while inside(old, a) or inside(new, c) or (widened and widened[-1].b == a):
                a, c = widened.pop()[::2] if widened and widened[-1].b == a else (a - 1, c - 1)
            while inside(old, b) or inside(new, d) or (pending and pending[-1].a == b):
                b, d = pending.pop()[1::2] if pending and pending[-1].a == b else (b + 1, d + 1)
        widened.append(Gap(a, b, c, d))
    return widened


class Proposal:
    """A scene's changes, numbered from `first`, placed in the text that they were made from or in a later one."""

    def __init__(self, segments: Sequence[Segment], first: int = 0, current: list[Paragraph] | None = None) -> None:
        self._text: list[Token] = []
        self._changes: dict[int, tuple[int, int, list[Paragraph]]] = {}
        untouched = _untouched(segments, current) if current else set()
        for segment in segments:
            start = len(self._text)
            self._text += _coarsely(segment["old"], untouched)
            if segment["new"] is not None:
                self._changes[first + len(self._changes)] = (start, len(self._text), segment["new"])
        if current is not None:
            self._carry_over(_coarsely(current, untouched))

    @property
    def fitting(self) -> Collection[int]:
        return self._changes.keys()

    def text(self, accepted: Collection[int]) -> list[Paragraph]:
        tokens, at = [], 0
        for number, (start, end, new) in self._changes.items():
            if number in accepted:
                tokens += self._text[at:start] + tokenise(new)
                at = end
        return assemble(tokens + self._text[at:])

    def _carry_over(self, current: list[Token]) -> None:
        base = self._text
        edits = readable(gaps(base, current), base, current)
        ends = [edit.b for edit in edits]
        shifts = [0, *accumulate(edit.d - edit.c - edit.b + edit.a for edit in edits)]
        kept = {}
        for number, (start, end, new) in self._changes.items():
            low, high = start, end
            while low > max(0, start - _MARGIN) and not base[low - 1].is_break:
                low -= 1
            while high < min(len(base), end + _MARGIN) and not base[high].is_break:
                high += 1
            near = bisect_left(ends, low)
            # Paragraphs added or removed next door leave this one as it was.
            if near < len(edits) and ends[near] == low < end and _at_edge(current, edits[near].d - 1):
                near += 1
            if (
                near == len(edits)
                or edits[near].a > high
                or (edits[near].a == high > start and _at_edge(current, edits[near].c))
            ):
                kept[number] = (start + shifts[near], end + shifts[near], new)
        self._text, self._changes = current, kept


def _plain_text_of(paragraph: Paragraph) -> str:
    """Empty unless it is all one span, with no style or note."""
    spans = paragraph["spans"]
    return spans[0]["text"] if len(spans) == 1 and len(spans[0]) == 1 else ""


def _untouched(segments: Sequence[Segment], current: list[Paragraph]) -> set[str]:
    """The plain paragraphs that no change divides and no later edit has altered, wherever they occur."""
    originally = Counter("".join(plain_text(segment["old"]) for segment in segments).split("\n\n"))
    undivided = Counter(_plain_text_of(paragraph) for segment in segments for paragraph in segment["old"])
    now = Counter(map(_plain_text_of, current))
    return {text for text in now if len(text) >= _LONG_PARAGRAPH and now[text] == undivided[text] == originally[text]}


def _coarsely(paragraphs: Iterable[Paragraph], whole: Collection[str]) -> list[Token]:
    """Each paragraph that is in `whole` stays one token, since cutting a long scene into words takes most of a read."""
    edge: Paragraph = {"spans": []}
    tokens: list[Token] = []
    run: list[Paragraph] = []
    for paragraph in paragraphs:
        if (text := _plain_text_of(paragraph)) in whole:
            tokens += [*tokenise([*run, edge]), Token(text)]
            run = [edge]
        else:
            run.append(paragraph)
    return tokens + tokenise(run)


def _at_edge(tokens: Sequence[Token], at: int) -> bool:
    return not 0 <= at < len(tokens) or tokens[at].is_break
