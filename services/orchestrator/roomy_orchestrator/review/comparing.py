"""Comparing across chapters, and condensing the notes, level by level, until one call can hold the whole story."""

import asyncio
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from statistics import fmean
from typing import Any

from roomy_core.jobs import JobRequest
from roomy_core.reviews import ReportPart
from roomy_core.text import estimate_tokens
from roomy_orchestrator.review.asking import Editor
from roomy_orchestrator.review.continuity import Continuity
from roomy_orchestrator.review.findings import line
from roomy_orchestrator.review.notes import Note, Notes
from roomy_orchestrator.runs import Run
from roomy_orchestrator.whole_book.stages import gather_unless_down, planned
from roomy_orchestrator.whole_book.tasks import grouped, line_tokens

OUTLINE = ""
"""The key of the story's own thread. The others are characters'."""

_LABEL_TOKENS = 25


@dataclass
class Comparison:
    editor: Editor
    notes: Notes
    threads: dict[str, list[Note]]
    room: int
    """The tokens that a thread may take in the end."""
    statements: int = 0
    missing: set[ReportPart] = field(default_factory=set)

    async def carry_out(self, run: Run) -> None:
        continuity = await asyncio.to_thread(Continuity, self.notes, self.editor)
        self.statements = continuity.quoted
        await self._round(run, "comparing", continuity)
        for level in count():
            if not any(map(self._too_long, self.threads)):
                return
            await self._round(run, f"condensing.{level}", None)

    def lines(self, key: str) -> list[str]:
        # Any three lines fit one call, so every level has fewer than the last.
        most = min(self.room, self.editor.task("condense").room) // 3 - _LABEL_TOKENS
        return [f"{self._label(key, note)}: {line(note.text, max(10, most))}" for note in self.threads[key]]

    async def _round(self, run: Run, batch: str, continuity: Continuity | None) -> None:
        task = self.editor.task("condense")
        asked = await planned(run, batch, task, lambda: asyncio.to_thread(self._plan, continuity))
        results = iter(await gather_unless_down(run, batch))
        condensed = defaultdict[str, list[Note]](list)
        for (key, first, last, fallback), result in zip(asked["groups"], results, strict=False):
            if result.error:
                self.missing.add("arcs" if key else "structure")
            condensed[key].append(Note(first, last, result.text.strip() or fallback))
        self.threads |= condensed
        for call, result in zip(asked["calls"], results, strict=True):
            if result.error or continuity is None:
                self.missing.add("continuity")
                continue
            found = list(continuity.findings(call, result.text))
            self.notes.findings += filter(None, found)
            self.notes.dropped += found.count(None)

    def _plan(self, continuity: Continuity | None) -> tuple[dict[str, Any], list[JobRequest]]:
        groups, requests = [], []
        for key in filter(self._too_long, self.threads):
            rest, lines = iter(self.threads[key]), self.lines(key)
            for group in grouped(lines, self._group_tokens(lines)):
                members = [next(rest) for _ in group]
                groups.append([key, members[0].first, members[-1].last, members[0].text])
                requests.append(self.editor.request("condense", notes="\n".join(group)))
        calls = continuity.calls() if continuity else []
        return {"groups": groups, "calls": calls}, [*requests, *(map(continuity.request, calls) if continuity else ())]

    def _group_tokens(self, lines: list[str]) -> int:
        """No larger than is needed to fit, because every condensing loses detail."""
        costs = list(map(line_tokens, lines))
        paragraphs = max(1, self.room // (3 * self.editor.amount("condense", "words")))
        return min(self.editor.task("condense").room, max(3 * max(costs), sum(costs) // paragraphs + max(costs)))

    def _too_long(self, key: str) -> bool:
        return len(self.threads[key]) > 1 and estimate_tokens("\n".join(self.lines(key))) > self.room

    def _label(self, key: str, note: Note) -> str:
        chapters = self.notes.chapters[note.first : note.last + 1]
        name = " – ".join(dict.fromkeys(map(self.editor.chapter_name, (chapters[0], chapters[-1]))))
        tensions = [chapter["tension"] for chapter in chapters if chapter["tension"]]
        if key != OUTLINE or not tensions:
            return name
        words = sum(chapter["words"] for chapter in chapters)
        return f"{name} ({self.editor.label('measures', words=words, tension=round(fmean(tensions)))})"
