"""Prose as one flat list of words, spaces, marks, footnotes and paragraph breaks, from which it can be rebuilt."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from roomy_core.prose import Paragraph, Span

# No stored text can hold a NUL.
BREAK = "\0"
ITALIC, BOLD = 1, 2
SENTENCE_ENDS = frozenset([*".!?…。！？", "..."])

_LETTERS = r"(?:[^\W_\u3040-\u30ff\u3400-\u9fff]|[\u0300-\u036f])+"
_TOKEN = re.compile(rf"{_LETTERS}(?:['’]{_LETTERS})*|\s+|\0+|<<|>>|\.\.\.|.")


class Token(NamedTuple):
    text: str
    look: str = ""
    """For each character a digit, the sum of ITALIC and BOLD. Empty for plain text."""
    note: str = ""

    @property
    def is_blank(self) -> bool:
        return self.text.isspace() or self.is_break

    @property
    def is_break(self) -> bool:
        return self.text.startswith(BREAK)


def split(text: str, look: str = "") -> list[Token]:
    words = _TOKEN.findall(text)
    if not look.strip("0"):
        made = {word: Token(word) for word in set(words)}
        return [made[word] for word in words]
    tokens, at = [], 0
    for word in words:
        own = look[at : (at := at + len(word))]
        tokens.append(Token(word, own if own.strip("0") and word[0] != BREAK else ""))
    return tokens


def tokenise(paragraphs: Iterable[Paragraph]) -> list[Token]:
    tokens: list[Token] = []
    text: list[str] = []
    look: list[str] = []
    for index, paragraph in enumerate(paragraphs):
        if index:
            text.append(BREAK)
            look.append("0")
        for span in paragraph["spans"]:
            text.append(span["text"])
            look.append(str(ITALIC * span.get("italic", False) + BOLD * span.get("bold", False)) * len(span["text"]))
            if note := span.get("note"):
                tokens += [*split("".join(text), "".join(look)), Token("", note=note)]
                text, look = [], []
    return tokens + split("".join(text), "".join(look))


def assemble(tokens: Iterable[Token]) -> list[Paragraph]:
    """Tidy paragraphs, at least one. For a stretch of a text, the first and the last may be parts of paragraphs."""
    paragraphs: list[Paragraph] = [{"spans": []}]
    for is_note, run in groupby(tokens, lambda token: not token.text):
        if is_note:
            paragraphs[-1]["spans"] += (Span(text="", note=token.note) for token in run)
            continue
        texts, looks, _ = zip(*run, strict=True)
        text = "".join(texts)
        look = "".join(each or "0" * len(word) for word, each in zip(texts, looks, strict=True)) if any(looks) else ""
        for same in re.finditer("0+|1+|2+|3+", look or "0" * len(text)):
            for index, line in enumerate(text[same.start() : same.end()].split(BREAK)):
                if index:
                    paragraphs.append({"spans": []})
                if line:
                    paragraphs[-1]["spans"].append(_span(line, int(same[0][0])))
    return paragraphs


def _span(text: str, look: int) -> Span:
    span = Span(text=text)
    if look & ITALIC:
        span["italic"] = True
    if look & BOLD:
        span["bold"] = True
    return span


def text_of(tokens: Iterable[Token]) -> str:
    """As `prose.plain_text`."""
    return "".join([token.text for token in tokens]).replace(BREAK, "\n\n")


def trimmed(tokens: Sequence[Token], start: int, end: int) -> tuple[int, int]:
    while start < end and tokens[start].is_blank:
        start += 1
    while end > start and tokens[end - 1].is_blank:
        end -= 1
    return start, end


def covering(tokens: Sequence[Token], start: int, end: int) -> tuple[int, int]:
    """The whole words that these offsets of the plain text touch."""
    first = last = at = 0
    for token in tokens:
        if at >= end:
            break
        at += len(token.text) * (2 if token.is_break else 1)
        first += at <= start
        last += 1
    return trimmed(tokens, first, last)
