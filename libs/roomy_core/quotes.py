"""Finding a quotation in a text by its letters and digits alone, since models retype everything else."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

from rapidfuzz.distance import Postfix, Prefix

from roomy_core.names import splits_word

_IGNORED = re.compile(r"[^\w\u0900-\u0eff\u3099\u309a]+")  # The ranges keep vowel signs and voicing marks.
_ELLIPSIS = re.compile(r"…|\.\s?\.\s?\.")
_BLOCK = 256
_LONGEST_OMISSION = 1200
_MOST_ATTEMPTS = 200


def _fold(text: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFKD", text).casefold().replace(" ", "").replace("_", ""))


class Quotable:
    """A text prepared once for many look-ups."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Folding by blocks gives a way back to the original's offsets without a table entry per character.
        blocks = [_fold(text[at : at + _BLOCK]).encode() for at in range(0, len(text), _BLOCK)]
        self._folded = b"".join(blocks)
        self._starts = [0, *accumulate(map(len, blocks))]

    def find(self, quote: "str | Quote") -> tuple[int, int] | None:
        """Where the quotation stands, in whole words. An ellipsis in it may leave out a few sentences."""
        quote = Quote(quote) if isinstance(quote, str) else quote
        if not quote.pieces:
            return None
        span = self._chain([b"".join(quote.pieces)])
        if span is None and len(quote.pieces) > 1:
            span = self._chain(quote.pieces)
        return span and self._with_punctuation(*span, quote.text)

    def _chain(self, pieces: list[bytes]) -> tuple[int, int] | None:
        for start, end, folded_end in islice(self._occurrences(pieces[0], 0, len(self._folded)), _MOST_ATTEMPTS):
            for piece in pieces[1:]:
                found = next(self._occurrences(piece, folded_end, folded_end + _LONGEST_OMISSION + len(piece)), None)
                if found is None:
                    break
                _, end, folded_end = found
            else:
                return start, end
        return None

    def _occurrences(self, piece: bytes, low: int, high: int) -> Iterator[tuple[int, int, int]]:
        for _ in range(_MOST_ATTEMPTS):
            at = self._folded.find(piece, low, high)
            if at < 0:
                return
            start, end = self._offset(at), self._offset(at + len(piece) - 1) + 1
            while end < len(self.text) and unicodedata.combining(self.text[end]):
                end += 1
            if not splits_word(self.text, start) and not splits_word(self.text, end):
                yield start, end, at + len(piece)
            low = at + 1

    def _offset(self, folded: int) -> int:
        block = bisect_right(self._starts, folded) - 1
        first = block * _BLOCK
        within = folded - self._starts[block]
        return first + bisect_right(range(_BLOCK), within, key=lambda n: self._size(first, first + n + 1))

    def _size(self, start: int, end: int) -> int:
        return len(_fold(self.text[start:end]).encode())

    def _with_punctuation(self, start: int, end: int, quote: str) -> tuple[int, int]:
        before, after = _margin(quote), _margin(quote[::-1])[::-1]
        start -= Postfix.similarity(before, self.text[max(0, start - len(before)) : start])
        return start, end + Prefix.similarity(after, self.text[end : end + len(after)])


class Quote:
    """A quotation prepared once, to look for in many texts."""

    def __init__(self, text: str) -> None:
        self.text = text.strip()
        self.pieces = [piece.encode() for piece in map(_fold, _ELLIPSIS.split(text)) if piece]


def find_quote(text: str, quote: str) -> tuple[int, int] | None:
    """The offsets of `quote` in `text`, whatever its quote marks, dashes, spacing, case, accents and ellipses."""
    return Quotable(text).find(quote)


def _margin(text: str) -> str:
    found = _IGNORED.match(text)
    return found[0] if found else ""
