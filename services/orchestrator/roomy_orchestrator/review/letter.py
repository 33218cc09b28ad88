"""The editor's letter: assessment, structure and pacing, and the characters' arcs."""

import asyncio
from collections.abc import Sequence
from typing import Any

import orjson

from roomy_core.db import Row
from roomy_core.jobs import JobRequest
from roomy_core.reviews import ReviewedCharacter, ReviewReport, same_finding
from roomy_orchestrator.context.markup import shortened
from roomy_orchestrator.review.asking import Editor
from roomy_orchestrator.review.comparing import OUTLINE, Comparison
from roomy_orchestrator.review.findings import Finding, line, ranked
from roomy_orchestrator.review.notes import Note, Notes
from roomy_orchestrator.review.snapshot import BookCopy
from roomy_orchestrator.runs import Run, gather
from roomy_orchestrator.whole_book.stages import planned, unfinished

_CHARTED = 12
_FINDINGS_IN_THE_LETTER = 15
_SECTION_TOKENS = 3000
_NO_SHAPE: dict[str, Any] = {"structure": "", "pacing": "", "problems": []}


class Letter:
    def __init__(self, book: BookCopy, editor: Editor, notes: Notes) -> None:
        self._book, self._editor, self._notes = book, editor, notes
        self._characters: dict[str, ReviewedCharacter] = notes.cast.leading(_CHARTED, len(notes.chapters))
        with_arcs = [key for key in self._characters if key in notes.changes][: 3 if editor.brief else 6]
        # Without these the model would take a chapter that it was not shown for a hole in the plot.
        unread = [Note(at, at, editor.label("unread")) for at, each in enumerate(notes.chapters) if not each["summary"]]
        outline = sorted([*notes.summaries, *unread], key=lambda note: note.first)
        threads = {OUTLINE: outline} | {key: notes.changes[key] for key in with_arcs}
        # An eighth each is left for the synopsis and the findings.
        self._eighth = min(editor.task(name).room for name in ("structure", "assessment")) // 8
        self.comparison = Comparison(editor, notes, threads, 6 * self._eighth)

    async def write(self, run: Run, dismissals: Sequence[Row]) -> ReviewReport:
        task, missing = self._editor.task("assessment"), self.comparison.missing
        keys = await planned(run, "writing", task, lambda: asyncio.to_thread(self._plan, dismissals))
        opening, shape, *arcs = await gather(run, "writing", "book")
        assessed = {} if opening.error else orjson.loads(opening.text)
        if not assessed.get("assessment", "").strip():
            raise unfinished(opening.error or "empty_reply", "The model wrote no assessment.")
        shaped = _NO_SHAPE if shape.error else orjson.loads(shape.text)
        if not shaped["structure"].strip():
            missing.add("structure")
        self._add_problems(shaped["problems"][: 2 * self._editor.amount("structure", "most")])
        for key, arc in zip(keys, arcs, strict=True):
            self._characters[key]["arc"] = _prose(arc.text)
            if not self._characters[key]["arc"]:
                missing.add("arcs")
        strengths = dict.fromkeys(filter(None, map(line, assessed["strengths"])))
        return ReviewReport(
            assessment=_prose(assessed["assessment"]),
            strengths=list(strengths)[: self._editor.amount("assessment", "most")],
            structure=_prose(shaped["structure"]),
            pacing=_prose(shaped["pacing"]),
            chapters=self._notes.chapters,
            characters=list(self._characters.values()),
            statements=self.comparison.statements,
            dropped=self._notes.dropped,
            missing=sorted(missing),
        )

    def _plan(self, dismissals: Sequence[Row]) -> tuple[list[str], list[JobRequest]]:
        request, comparison = self._editor.request, self.comparison
        novel = line(f"{self._book.title}. {self._book.snapshot['synopsis']}", self._eighth)
        outline = "\n".join(comparison.lines(OUTLINE))
        standing = [each for each in ranked(self._notes.findings) if not any(same_finding(each, d) for d in dismissals)]
        findings = shortened("\n".join(each.text for each in standing[:_FINDINGS_IN_THE_LETTER]), self._eighth)
        keys = [key for key in comparison.threads if key != OUTLINE]
        return keys, [
            request("assessment", novel=novel, outline=outline, findings=findings),
            request("structure", novel=novel, outline=outline),
            *(request("arc", character=self._profile(key), notes="\n".join(comparison.lines(key))) for key in keys),
        ]

    def _profile(self, key: str) -> str:
        cast = self._notes.cast
        canon = cast.entities[key]["canon"] if key in cast.entities else []
        return shortened("\n".join([cast.name(key), *canon]), self._eighth)

    def _add_problems(self, problems: list[dict[str, Any]]) -> None:
        """Each is shown by the key sentences of the chapters that it names."""
        notes = self._notes
        for problem in problems:
            named = problem["chapters"]
            if quotations := [each for at, each in notes.key_quotes.items() if notes.chapters[at]["number"] in named]:
                notes.findings.append(Finding.of("structure", problem, quotations[:3]))
            else:
                notes.dropped += 1


def _prose(text: str) -> str:
    return shortened(text.strip(), _SECTION_TOKENS)
