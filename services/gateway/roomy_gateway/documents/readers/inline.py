"""Emphasis and other marks inside a paragraph of plain text or Markdown.

A CommonMark parser damages prose: it reads `di ***, poi f***ing` as emphasis and `<<Vieni>>` as a tag. Here a
mark counts only in the forms that authors mean as one, and everything else stays as typed.
"""

import html
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from roomy_core.prose import Span
from roomy_gateway.documents.blocks import styled

_TARGET = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}+\)"
_ATTRIBUTES = r"\{(?:[.#]|[\w:-]{1,30}=)[^{}]{0,500}+\}"
_PLAIN = re.compile(r"(?P<run>_+)|\[(?P<note>\d{1,6})\]")
_MARKDOWN = re.compile(
    r"(?=[\\*_\[\]!<&^])(?:"
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<run>\*+|_+)"
    r"|\[\^(?P<note>[^\[\]\s]{1,50})\]"
    r"|\^\[(?P<aside>[^\[\]]{1,5000}+)\]"
    rf"|(?P<image>!\[[^\[\]]{{0,500}}+\](?:{_TARGET}|\[\w{{1,50}}\])(?:{_ATTRIBUTES})?)"
    r"|\[\[(?:[^\[\]|]{1,200}+\|)?(?P<wiki>[^\[\]|]{1,200}+)\]\]"
    rf"|\[(?P<link>[^\[\]]{{0,500}}+)\](?:(?=\([^ )]{{0,200}}[/#.:]){_TARGET}(?:{_ATTRIBUTES})?|{_ATTRIBUTES})"
    r"|<(?P<tag>/?(?:em|i|strong|b)|br ?/?)>"
    r"|(?P<entity>&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});))"
)
_TAGS = {"em": "italic", "i": "italic", "strong": "bold", "b": "bold"}
_LONGEST_WORD = 40

# Gives the text of the note with that name, or None if there is none.
Notes = Callable[[str], str | None]


@dataclass(slots=True)
class _Piece:
    text: str
    start: int = 0
    italic: int = 0  # change of depth, from this piece on
    bold: int = 0
    note: str | None = None
    inside_word: bool = False


def no_notes(name: str) -> None:
    return None


def plain_spans(text: str, notes: Notes = no_notes) -> list[Span]:
    if "_" not in text and "[" not in text:
        return [{"text": text}]
    return _Scanner(text, _PLAIN, notes, Counter()).spans()


def markdown_spans(text: str, notes: Notes = no_notes, tally: Counter[str] | None = None) -> list[Span]:
    return _Scanner(text, _MARKDOWN, notes, Counter() if tally is None else tally).spans()


class _Scanner:
    def __init__(self, text: str, marks: re.Pattern[str], notes: Notes, tally: Counter[str]) -> None:
        self.text, self.marks, self.notes, self.tally = text, marks, notes, tally
        self.pieces: list[_Piece] = []
        self.open: dict[str, list[_Piece]] = {}

    def spans(self) -> list[Span]:
        self.scan(0, len(self.text))
        spans: list[Span] = []
        italic = bold = 0
        for piece in self.pieces:
            italic, bold = italic + piece.italic, bold + piece.bold
            if piece.note is not None:
                spans.append({"text": "", "note": piece.note})
            elif piece.text:
                spans.append(styled(piece.text, italic > 0, bold > 0))
        return spans

    def scan(self, start: int, end: int) -> None:
        for match in self.marks.finditer(self.text, start, end):
            self.pieces.append(_Piece(self.text[start : match.start()]))
            start = match.end()
            self.mark(match.lastgroup or "", match)
        self.pieces.append(_Piece(self.text[start:end]))

    def mark(self, kind: str, match: re.Match[str]) -> None:
        value = match[kind]
        if kind == "run":
            self.run(value, match.start(), match.end())
        elif kind == "tag":
            self.tag(value)
        elif kind == "link":
            self.scan(*match.span(kind))
        elif kind == "image":
            self.tally["images_skipped"] += 1
        elif kind in ("note", "aside"):
            self.pieces.append(_Piece(match[0], note=value if kind == "aside" else self.notes(value)))
        else:
            self.pieces.append(_Piece(html.unescape(value) if kind == "entity" else value))

    def tag(self, name: str) -> None:
        piece = _Piece("\n" if name.startswith("br") else f"<{name}>")
        self.pieces.append(piece)
        if name in _TAGS:
            self.open.setdefault(name, []).append(piece)
        elif self.open.get(name[1:]):
            opener = self.open[name[1:]].pop()
            opener.text = piece.text = ""
            setattr(opener, _TAGS[name[1:]], 1)
            setattr(piece, _TAGS[name[1:]], -1)

    def run(self, marks: str, start: int, end: int) -> None:
        before, after = self.text[start - 1 : start] or " ", self.text[end : end + 1] or " "
        piece = _Piece(marks, end, inside_word=before.isalnum() and after.isalnum())
        self.pieces.append(piece)
        if len(marks) > (1 if self.marks is _PLAIN else 3) or (marks[0] == "_" and piece.inside_word):
            return
        opens = not after.isspace() and (after.isalnum() or not before.isalnum())
        opens &= after not in ",;:!?)." or self.text.startswith("..", end)
        closes = not before.isspace() and (before.isalnum() or not after.isalnum())
        stack = self.open.setdefault(marks[0], [])
        while closes and piece.text and stack:
            opener = stack[-1]
            if opener.inside_word and (start - opener.start > _LONGEST_WORD or " " in self.text[opener.start : start]):
                stack.pop()  # the asterisk of a masked word
                continue
            if opens and len(opener.text) + len(piece.text) == 3:
                break  # bold that opens inside italics, or the reverse
            width = min(len(opener.text), len(piece.text), 2)
            for each, step in ((opener, 1), (piece, -1)):
                each.text = each.text[width:]
                each.italic += step * (width == 1)
                each.bold += step * (width == 2)
            if not opener.text:
                stack.pop()
        if opens and piece.text:
            stack.append(piece)
