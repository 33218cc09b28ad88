"""Which scenes and chapters of a new draft are the old ones. Every pairing maps a new index to an old one."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias
from zlib import crc32

Pairs: TypeAlias = dict[int, int]

# Two scenes are the same one if this share of the shorter one's phrases is in the other.
_ALIKE = 0.15
# A phrase in more scenes than this says nothing, and would make the comparison quadratic.
_COMMON = 4
# Past this many characters of changed text, phrases are sampled to bound the memory.
_EXACT_CHARACTERS = 2_000_000
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+")


def pair_equal(pairs: Pairs, old: Sequence[Hashable], new: Sequence[Hashable]) -> None:
    """Pair what is still unpaired and has an equal, non-empty key, in order."""
    taken = set(pairs.values())
    waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for index, key in enumerate(old):
        if key and index not in taken:
            waiting[key].append(index)
    for index, key in enumerate(new):
        if index not in pairs and waiting.get(key):
            pairs[index] = waiting[key].popleft()


def pair_similar(pairs: Pairs, old: Sequence[str], new: Sequence[str]) -> None:
    taken = set(pairs.values())
    step = 1 + sum(len(text) for index, text in enumerate(old) if index not in taken) // _EXACT_CHARACTERS
    holders: dict[int, tuple[int, ...]] = {}
    sizes = {}
    for index, text in enumerate(old):
        if index not in taken:
            phrases, alone = _phrases(text, step), (index,)
            sizes[index] = len(phrases)
            for phrase in phrases:
                others = holders.get(phrase)
                if others is None or len(others) <= _COMMON:
                    holders[phrase] = others + alone if others else alone
    scores: dict[tuple[int, int], int] = {}
    for index, text in enumerate(new):
        if index not in pairs and holders:
            phrases = _phrases(text, step)
            found = (holders[phrase] for phrase in phrases if phrase in holders)
            for other, shared in Counter(each for group in found if len(group) <= _COMMON for each in group).items():
                if shared >= _ALIKE * min(len(phrases), sizes[other]):
                    scores[index, other] = shared
    pair_best(pairs, scores)


def pair_best(pairs: Pairs, scores: Mapping[tuple[int, int], int]) -> None:
    taken = set(pairs.values())
    for new, old in sorted(scores, key=lambda pair: (-scores[pair], pair)):
        if new not in pairs and old not in taken:
            pairs[new] = old
            taken.add(old)


def pair_gaps(pairs: Pairs, old: Sequence[int], new: Sequence[int]) -> None:
    """What was rewritten from scratch: runs of the same length that stand between the same neighbours."""
    place = {index: at for at, index in enumerate(old)}
    anchors = [(at, place[pairs[index]]) for at, index in enumerate(new) if pairs.get(index) in place]
    free = set(old).difference(pairs.values())
    for (a, b), (c, d) in pairwise([(-1, -1), *anchors, (len(new), len(old))]):
        was = [index for index in old[b + 1 : d] if index in free]
        now = [index for index in new[a + 1 : c] if index not in pairs]
        if len(was) == len(now):
            pairs.update(zip(now, was, strict=True))
            free.difference_update(was)


def out_of_order(pairs: Pairs) -> set[int]:
    """The fewest new indexes whose moving explains the new order."""
    ends: list[int] = []
    chains: list[int] = []
    previous: dict[int, int | None] = {}
    for new in sorted(pairs):
        length = bisect_left(ends, pairs[new])
        previous[new] = chains[length - 1] if length else None
        ends[length : length + 1], chains[length : length + 1] = [pairs[new]], [new]
    moved = set(pairs)
    link = chains[-1] if chains else None
    while link is not None:
        moved.remove(link)
        link = previous[link]
    return moved


def _phrases(text: str, step: int) -> set[int]:
    """Runs of three words, or of three characters in a script without spaces. One in `step` is kept, by content."""
    words = _WORD.findall(text.lower())
    runs = map(" ".join, zip(words, words[1:], words[2:], strict=False))
    return {code for code in map(crc32, map(str.encode, runs)) if not code % step}
