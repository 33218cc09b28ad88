"""Where references to chapters go when the structure changes, so that no first reader learns more than before."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TypeAlias

# Each chapter's id with its scenes' ids, in reading order.
Shape: TypeAlias = Sequence[tuple[str, Sequence[str]]]


class Shift:
    """One change of structure. `parents` names the old scene that a new one was split from."""

    def __init__(self, before: Shape, after: Shape, parents: Mapping[str, str]) -> None:
        self._before = {chapter: index for index, (chapter, _) in enumerate(before)}
        self._after = [chapter for chapter, _ in after]
        self._place = {chapter: place for place, chapter in enumerate(self._after)}
        home = {scene: index for index, (_, scenes) in enumerate(before) for scene in scenes}
        # For each old chapter, the places of the chapters that now hold its text, in order.
        self._holders: list[list[int]] = [[] for _ in before]
        # For each present chapter, the latest old chapter that it draws on, or -1 if it is all new.
        self._latest: list[int] = []
        for place, (chapter, scenes) in enumerate(after):
            sources = {home[old] for scene in scenes if (old := parents.get(scene, scene)) in home}
            for index in sources:
                self._holders[index].append(place)
            self._latest.append(max(sources | {self._before.get(chapter, -1)}))
        self._reach = list(accumulate(self._latest, max))

    def reader(self, chapter_id: str) -> str | None:
        """The last chapter open to someone who had read up to this one. `None` if not even the first is."""
        place = bisect_right(self._reach, self._before[chapter_id]) - 1
        while place >= 0 and self._latest[place] < 0:
            place -= 1
        return self._after[place] if place >= 0 else None

    def heir(self, chapter_id: str) -> str | None:
        """The chapter by whose end this one's text has been told: itself, its second half, or what absorbed it."""
        holders = self._holders[self._before[chapter_id]]
        if chapter_id in self._place:
            halves = [place for place in holders if self._after[place] not in self._before]
            holders = sorted([self._place[chapter_id], *halves])
        return self._after[holders[-1]] if holders else None

    def mark(self, chapter_id: str) -> str | None:
        """The chapter from which something holds that held from this one. `None` if there is no later chapter."""
        if heir := self.heir(chapter_id):
            return heir
        place = bisect_right(self._reach, self._before[chapter_id])
        return self._after[place] if place < len(self._after) else None

    def postponed(self, chapter_id: str) -> bool:
        """Whether some of its text now comes after it."""
        holders = self._holders[self._before[chapter_id]]
        return bool(holders) and chapter_id in self._place and holders[-1] > self._place[chapter_id]
