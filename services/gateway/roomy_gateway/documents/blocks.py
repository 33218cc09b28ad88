"""What a reader makes of a file: paragraphs, with whatever the format says about them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from roomy_core import limits, prose
from roomy_core.errors import TooLarge
from roomy_core.prose import Span
from roomy_gateway.documents.model import ChapterKind

# Six million words of brisk dialogue are some 600,000 paragraphs.
MAX_PARAGRAPHS = 1_000_000

# `prose` is never structure, whatever it looks like; `break` is a scene break, whatever it says.
Role = Literal["", "title", "contents", "break", "prose"]

# Controls, which XML and PostgreSQL refuse, and typesetting hints that would hide a word from search.
INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\xad\u2060\ufeff\ud800-\udfff\ufffe\uffff]")
_SENTENCE_ENDS = tuple(".!?…\"”»’'›>)—–-。！？」")


@dataclass(slots=True, eq=False)
class Block:
    spans: list[Span]
    text: str
    level: int = 0  # of a heading, from 1
    role: Role = ""
    kind: ChapterKind | None = None  # of the chapter that starts here, where the file says so
    gap: int = 0  # empty lines or paragraphs before it
    new_page: bool = False
    prominent: bool = False  # centred, or in large type

    @classmethod
    def of(cls, spans: Iterable[Span], level: int = 0, role: Role = "") -> "Block":
        tidied = clean(spans)
        return cls(tidied, "".join([span["text"] for span in tidied]), level, role)

    @property
    def notes(self) -> list[Span]:
        return [span for span in self.spans if "note" in span]


@dataclass
class Source:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""  # as the file declares it
    language: str = ""
    exported: bool = False  # written by Roomy, so that nothing needs guessing
    typeset: bool = True  # not plain text: empty paragraphs and line breaks are the author's own
    tally: Counter[str] = field(default_factory=Counter)  # by the report's codes
    _gap: int = 0
    _new_page: bool = False
    _words: int = 0
    _paragraphs: int = 0
    _uncounted: list[str] = field(default_factory=list)
    _characters: int = 0  # of the uncounted texts

    def add(self, block: Block) -> None:
        """Keep a block. An empty one only widens the gap before the next."""
        self._paragraphs += 1
        self._uncounted.append(block.text)
        self._characters += len(block.text)
        if self._words + self._characters > limits.NOVEL_WORDS:  # few books are long enough to need counting
            self._words += sum(map(words_up_to_limit, self._uncounted))
            self._uncounted, self._characters = [], 0
        check_size(self._words, self._paragraphs)
        if not (block.spans or block.kind or block.role == "break"):
            self._gap += 1
            self._new_page |= block.new_page
            return
        block.gap += self._gap
        block.new_page |= self._new_page
        self._gap, self._new_page = 0, False
        self.blocks.append(block)

    def turn_page(self) -> None:
        self._new_page = True


def words_up_to_limit(text: str) -> int:
    """Counts in slices, so that a huge text is never split whole."""
    step, words = 1 << 20, 0
    for start in range(0, len(text), step):
        words += prose.count_words(text[start : start + step])
        words -= start > 0 and not text[start - 1].isspace() and not text[start].isspace()
        if words > limits.NOVEL_WORDS:
            break
    return words


def check_size(words: int, paragraphs: int) -> None:
    for count, limit, unit in ((words, limits.NOVEL_WORDS, "words"), (paragraphs, MAX_PARAGRAPHS, "paragraphs")):
        if count > limit:
            raise TooLarge(
                "novel_too_large", f"A novel can hold {limit:,} {unit}, and this file has more. Split it into volumes."
            )


def one_line(text: str) -> str:
    return " ".join(_visible(text).split())


def _visible(text: str) -> str:
    return unicodedata.normalize("NFC", INVISIBLE.sub("", text))


def ends_sentence(text: str) -> bool:
    return text.endswith(_SENTENCE_ENDS)


def styled(text: str, italic: bool = False, bold: bool = False) -> Span:
    span: Span = {"text": text}
    if italic:
        span["italic"] = True
    if bold:
        span["bold"] = True
    return span


def footnote(paragraphs: Iterable[str]) -> Span:
    return {"text": "", "note": "\n".join(filter(None, map(str.strip, paragraphs)))}


def clean(spans: Iterable[Span]) -> list[Span]:
    """A tidy paragraph, with its ends trimmed, its accents composed and nothing invisible."""
    result: list[Span] = []
    # Joined first, since an accent may stand in another run than its letter.
    for span in prose.tidy([{"spans": list(spans)}])[0]["spans"]:
        if "note" in span:
            span["note"] = _visible(span["note"])
        else:
            span["text"] = _visible(span["text"]) if result else _visible(span["text"]).lstrip()
        if span["text"] or "note" in span:
            result.append(span)
    while result and "note" not in result[-1]:
        result[-1]["text"] = result[-1]["text"].rstrip()
        if result[-1]["text"]:
            break
        result.pop()
    return result
