"""The manuscript's part of a turn: the text that the author points at, and what search finds."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, zip_longest

from roomy_core.grounding import ReadPassage, Reason
from roomy_core.text import estimate_tokens
from roomy_orchestrator.context.focus import Focus
from roomy_orchestrator.context.manuscript import Passage
from roomy_orchestrator.context.markup import (
    TAG_TOKENS,
    Omitted,
    heading,
    joined,
    passage_tokens,
    passages_text,
    section,
)
from roomy_orchestrator.context.retrieval import Search
from roomy_orchestrator.context.view import View

_TOKENS_OF_A_SHORT_PASSAGE = 120
_MOST_MISSES = 3


class Excerpts:
    def __init__(self, view: View, search: Search) -> None:
        self._view = view
        self._search = search
        self._taken: dict[int, tuple[Passage, Reason]] = {}
        self._headed: set[tuple[str, str]] = set()
        self.tokens = 0

    async def choose(self, focus: Focus, usual: int, least_found: int, most: int, omitted: Omitted) -> None:
        """Pointed text takes up to `most` tokens. Search fills up to the `usual` share, and adds a little beyond it."""
        if focus.selected:
            await self._add_pointed([self._around(focus.selected)], "selection", most // 2)
        room = (most - self.tokens) * (2 if focus.scene else 3) // 3
        omitted["named_chapter"] = await self._add_pointed(
            [each.passages for each in focus.chapters], "named_chapter", room
        )
        if focus.scene:
            room = most - self.tokens - (0 if focus.selected else least_found)
            omitted["open_scene"] = await self._add_pointed([focus.scene.passages], "open_scene", room)
        await self._add_found(min(max(usual - self.tokens, least_found), most - self.tokens))

    async def _add_pointed(self, ranges: Sequence[range], reason: Reason, room: int) -> int:
        """All of these passages if they fit; else the most relevant, then an even spread. Returns how many are left."""
        count = sum(map(len, ranges))
        if not count:
            return 0
        relevant = await self._search.best(max(1, room // _TOKENS_OF_A_SHORT_PASSAGE // 4), ranges)
        spread = chain.from_iterable(zip_longest(*map(_coarse_to_fine, ranges)))
        self._fill(chain(relevant, (number for number in spread if number is not None)), reason, room)
        return count - sum(any(number in each for each in ranges) for number in self._taken)

    async def _add_found(self, room: int) -> None:
        if room > 0:
            found = await self._search.best(min(200, len(self._taken) + room // _TOKENS_OF_A_SHORT_PASSAGE + 3))
            # The answer often lies just past the words that matched.
            following = [number + 1 for number in found if number + 1 < self._view.passage_count]
            self._fill(found + following, "search", room)
            if not found and not self._taken:
                # "What do you think of the novel?" matches nothing, and is about the book as a whole.
                self._fill(_coarse_to_fine(range(self._view.passage_count)), "search", room)

    def text(self) -> str:
        return joined(
            section(tag, passages_text(passage for passage, reason in self._taken.values() if _tag(reason) == tag))
            for tag in ("passages", "open_scene")
        )

    def passages(self) -> list[Passage]:
        return [passage for passage, _ in self._taken.values()]

    def read(self) -> list[ReadPassage]:
        """In story order, with neighbours joined."""
        read: list[ReadPassage] = []
        for number, (passage, reason) in sorted(self._taken.items()):
            if number - 1 in self._taken and (read[-1]["scene_id"], read[-1]["reason"]) == (passage.scene.id, reason):
                read[-1]["end"] = passage.end
            else:
                read.append(passage.as_read(reason))
        return read

    def _around(self, selected: Passage) -> range:
        inside = [
            at for at, (start, end) in enumerate(selected.scene.spans) if start < selected.end and selected.start < end
        ]
        return self._view.manuscript.placed[selected.scene.id].passages[inside[0] : inside[-1] + 1]

    def _fill(self, numbers: Iterable[int], reason: Reason, room: int) -> None:
        limit, misses = self.tokens + room, 0
        for number in numbers:
            if number in self._taken:
                continue
            passage = self._view.manuscript.passage(number)
            cost, headed = passage_tokens(passage), (_tag(reason), passage.chapter.code)
            if headed not in self._headed:
                cost += estimate_tokens(heading(passage.chapter)) + TAG_TOKENS
            if self.tokens + cost <= limit:
                self.tokens += cost
                self._taken[number] = (passage, reason)
                self._headed.add(headed)
            elif (misses := misses + 1) == _MOST_MISSES:
                return


def _tag(reason: Reason) -> str:
    return "open_scene" if reason in ("selection", "open_scene") else "passages"


def _coarse_to_fine(numbers: range) -> Iterator[int]:
    """The first, the last, the middle, the quarters and so on: however many fit, they span the whole."""
    yield from (*numbers[:1], *numbers[-1:])
    step = 1 << len(numbers).bit_length()
    while step > 1:
        yield from numbers[step // 2 :: step]
        step //= 2
