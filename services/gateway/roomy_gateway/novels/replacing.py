"""Finding a literal text in prose, and putting another in its place."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import orjson

from roomy_core.errors import Invalid, TooLarge
from roomy_core.names import splits_word
from roomy_core.prose import Paragraph, Span, plain_text
from roomy_gateway.novels.packed import PackedScene, StoredScene, pack_scene

# The word limit does not bound a replacement that has no spaces.
MOST_GROWTH = 5_000_000


@dataclass(frozen=True)
class Sought:
    """`text` has no line end, so a match lies within one paragraph."""

    text: str
    match_case: bool
    whole_word: bool

    def starts(self, text: str) -> Iterator[int]:
        """Where each match begins. They do not overlap, and each is as long as `self.text`."""
        sought, folded = self._fold(self.text), self._fold(text)
        start = folded.find(sought)
        while start >= 0:
            end = start + len(sought)
            if self.whole_word and (splits_word(text, start) or splits_word(text, end)):
                end = start + 1
            else:
                yield start
            start = folded.find(sought, end)

    def _fold(self, text: str) -> str:
        """Keeps every offset: only "İ" would grow in lower case."""
        text = text.replace("’", "'").replace("ʼ", "'")
        return text if self.match_case else text.replace("İ", "i").lower().replace("ς", "σ")


@dataclass(frozen=True)
class Order:
    sought: Sought
    replacement: str
    # The scene and start of each match to leave.
    skip: set[tuple[str, int]]
    # By scene, the quotations that facts rest on.
    quotes: dict[str, set[str]]


@dataclass(frozen=True)
class Rewritten:
    scene_id: str
    text: PackedScene
    replaced: int
    # Each quotation that changed, and how it now reads.
    quotes: dict[str, str]


def rewrite(order: Order, scenes: Iterator[StoredScene]) -> Iterator[Rewritten]:
    """The scenes that the replacement changes."""
    length, unseen, growth = len(order.sought.text), set(order.skip), 0
    for scene in scenes:
        paragraphs = orjson.loads(scene.paragraphs)
        text, edits = plain_text(paragraphs), dict[int, str]()
        for start in order.sought.starts(text):
            old = text[start : start + length]
            new = order.replacement if order.sought.match_case else _shaped(order.replacement, old)
            if (scene.id, start) in unseen:
                unseen.remove((scene.id, start))
            elif new != old:
                edits[start] = new
                if (growth := growth + len(new) - length) > MOST_GROWTH:
                    detail = f"One replacement may add {MOST_GROWTH:,} characters to a novel, and this would add more."
                    raise TooLarge("replacement_too_large", detail, limit=MOST_GROWTH)
        if edits:
            change = _Change(edits, length)
            quotes = {quote: change.quotation(text, quote) for quote in order.quotes.get(scene.id, ())}
            respelled = {old: new for old, new in quotes.items() if new and new != old}
            yield Rewritten(scene.id, pack_scene(change.prose(paragraphs)), len(edits), respelled)
    if unseen:
        raise Invalid("not_a_match", "One of the places to skip is not a match, so nothing was replaced.")


def _shaped(replacement: str, match: str) -> str:
    """In capitals if the match is, or with a capital first if the match has one."""
    if match.isupper() and sum(map(str.isupper, match)) > 1:
        return replacement.upper()
    if match[_initial(match)].isupper():
        at = _initial(replacement)
        return replacement[:at] + replacement[at : at + 1].title() + replacement[at + 1 :]
    return replacement


def _initial(text: str) -> int:
    return next((at for at, character in enumerate(text) if character.isalnum()), 0)


class _Change:
    """One scene's matches, all of one length: by their start in its plain text, what takes their place."""

    def __init__(self, edits: dict[int, str], length: int) -> None:
        self._edits, self._starts, self._length = edits, list(edits), length

    def prose(self, paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
        offset = 0
        for paragraph in paragraphs:
            spans: list[Span] = []
            for span in paragraph["spans"]:
                spans.append(span | {"text": self._stretch(span["text"], offset)})
                offset += len(span["text"])
            yield {"spans": spans}
            offset += len("\n\n")

    def quotation(self, text: str, quote: str) -> str:
        """Empty if it was not in the text, or nothing is left of it."""
        start = text.find(quote)
        return self._stretch(quote, start).strip() if start >= 0 else ""

    def _stretch(self, text: str, offset: int) -> str:
        """A replacement belongs to the stretch in which its match begins."""
        first, last = bisect_right(self._starts, offset - self._length), bisect_left(self._starts, offset + len(text))
        pieces, done = [], 0
        for start in self._starts[first:last]:
            if start >= offset:
                pieces += [text[done : start - offset], self._edits[start]]
            done = start - offset + self._length
        return "".join([*pieces, text[done:]])
