"""Setting side by side what distant chapters say of one subject. The model only picks pairs, by number."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import orjson

from roomy_core.jobs import JobRequest
from roomy_core.reviews import Quotation
from roomy_core.text import estimate_tokens
from roomy_orchestrator.review.asking import TOPICS, Editor
from roomy_orchestrator.review.findings import Finding, line
from roomy_orchestrator.review.notes import Notes, Statement
from roomy_orchestrator.whole_book.tasks import grouped, line_tokens

# Finding two lines that disagree gets harder as the list grows, whatever the window.
_MOST_TOKENS = 8000
_LINE_TOKENS = 100
# Every block meets every other, up to this many. Past it the calls would grow with the square of the book.
_ALL_PAIRS_UP_TO = 8


class Continuity:
    def __init__(self, notes: Notes, editor: Editor) -> None:
        self._editor = editor
        self._room = min(_MOST_TOKENS, editor.task("continuity").room)
        self._statements: list[Statement] = []
        self._lines: list[str] = []
        self._subjects: list[range] = []
        for key, stated in notes.statements.items():
            canon = notes.cast.entities[key]["canon"] if key in notes.cast.entities else []
            if len(canon) + len(stated) > 1:
                self._add(notes, notes.cast.name(key), [*(Statement("", text, None) for text in canon), *stated])

    @property
    def quoted(self) -> int:
        return sum(bool(statement.quotation) for statement in self._statements)

    def calls(self) -> list[list[int]]:
        """The statements that each call compares. Small subjects share a call."""
        calls: list[list[int]] = []
        used = self._room
        for together in (each for subject in self._subjects for each in self._comparisons(subject)):
            if used + (cost := self._cost(together)) > self._room:
                calls.append([])
                used = 0
            calls[-1] += together
            used += cost
        return [list(dict.fromkeys(call)) for call in calls]

    def request(self, call: Sequence[int]) -> JobRequest:
        numbered = "\n".join(f"{number}. {self._lines[at]}" for number, at in enumerate(call, 1))
        return self._editor.request("continuity", statements=numbered)

    def findings(self, call: Sequence[int], reply: str) -> Iterator[Finding | None]:
        """`None` for each claim that does not rest on two different passages, or on a passage and the canon."""
        for said in orjson.loads(reply)["contradictions"][: 2 * self._editor.amount("continuity", "most")]:
            if said["verdict"] != "contradiction":
                continue
            numbers = {int(said[key]) for key in ("first", "second") if 1 <= said[key] <= len(call)}
            pair = [self._statements[call[number - 1]] for number in numbers]
            quotations = sorted((each.quotation for each in pair if each.quotation), key=_place)
            if len(quotations) == 2 and not _overlap(*quotations):
                yield Finding.of("contradiction", said, quotations)
            elif len(pair) == 2 and len(quotations) == 1:
                yield Finding.of("world", said, quotations, next(each.text for each in pair if not each.quotation))
            else:
                yield None

    def _add(self, notes: Notes, name: str, statements: list[Statement]) -> None:
        self._subjects.append(range(len(self._lines), len(self._lines) + len(statements)))
        self._statements += statements
        for _, text, quotation in statements:
            source = self._editor.label("canon")
            if quotation:
                source = self._editor.chapter_name(notes.chapters[quotation["chapter"]])
                # A few words, such as "her green eyes", need their sentence to be judged.
                text = quotation["sentence"] if estimate_tokens(quotation["sentence"]) < _LINE_TOKENS - 20 else text
            self._lines.append(line(f"{line(name, 15)} ({source}): {text}", min(_LINE_TOKENS, self._room // 2 - 5)))

    def _comparisons(self, subject: range) -> Iterator[list[int]]:
        """All of a subject if that fits; else topic by topic, each with the canon, in pairs of blocks if need be."""
        if self._cost(subject) <= self._room:
            yield list(subject)
            return
        for topic in TOPICS:
            members = [at for at in subject if self._statements[at].topic in ("", topic)]
            if len(members) < 2 or not self._statements[members[-1]].quotation:
                continue
            rest = iter(members)
            blocks = [
                [next(rest) for _ in run] for run in grouped((self._lines[at] for at in members), self._room // 2)
            ]
            if len(blocks) == 1:
                yield members
            for one, other in combinations(range(len(blocks)), 2):
                near = len(blocks) <= _ALL_PAIRS_UP_TO or one == 0 or other - one <= 2
                if near and self._statements[blocks[other][-1]].quotation:
                    yield blocks[one] + blocks[other]

    def _cost(self, members: Sequence[int]) -> int:
        return sum(line_tokens(self._lines[at]) for at in members)


def _place(quotation: Quotation) -> tuple[int, int]:
    return quotation["chapter"], quotation["start"]


def _overlap(earlier: Quotation, later: Quotation) -> bool:
    shared = earlier["scene_id"] == later["scene_id"] and later["start"] < earlier["start"] + len(earlier["text"])
    return shared or earlier["text"] == later["text"]
