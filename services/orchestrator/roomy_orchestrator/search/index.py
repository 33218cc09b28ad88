"""Where each term stands in a novel. An index never changes: an edit makes a new one from the scenes' terms."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from roomy_orchestrator.search.query import Phrase

Numbers = NDArray[np.int32]


class Postings:
    """The terms of a run of texts, and for each term the positions at which it stands."""

    def __init__(self, packed: bytes, lengths: Sequence[int]) -> None:
        self.terms = np.frombuffer(packed, np.int32)
        self.lengths = np.array(lengths, np.int32)
        self.starts = np.concatenate([[0], np.cumsum(self.lengths)]).astype(np.int32)
        self.text_at = np.repeat(np.arange(len(lengths), dtype=np.int32), self.lengths)
        # Sorting term and position as one number is several times quicker than a stable argsort.
        keys = self.terms.astype(np.int64) << 32
        keys |= np.arange(len(keys), dtype=np.int32)
        keys.sort()
        self._positions = keys.astype(np.int32)
        self._bounds = np.concatenate([[0], np.cumsum(np.bincount(self.terms))])

    def positions(self, term: int, texts: int) -> Numbers:
        """In order, within the first so many texts."""
        if not 0 <= term < len(self._bounds) - 1:
            return self._positions[:0]
        found = self._positions[self._bounds[term] : self._bounds[term + 1]]
        return found if texts == len(self.lengths) else found[: found.searchsorted(self.starts[texts])]

    def phrase(self, phrase: Phrase, texts: int) -> Numbers:
        found = self.positions(phrase[0], texts)
        for distance, term in enumerate(phrase[1:], 1):
            found = self.followed_by(found, term, distance)
        return found[: found.searchsorted(self.starts[texts] - len(phrase), "right")]

    def followed_by(self, positions: Numbers, term: int, distance: int = 1) -> Numbers:
        found: Numbers = positions[self.terms.take(positions + distance, mode="clip") == term]
        return found

    def counts(self, positions: Numbers, texts: int) -> NDArray[np.intp]:
        return np.bincount(self.text_at[positions], minlength=texts)


class Index:
    def __init__(self, passages: Postings, headings: Postings, passages_per_chapter: Sequence[int]) -> None:
        self.passages = passages
        self.headings = headings
        """A text per chapter: its titles and summary."""
        self.chapter_of = np.repeat(np.arange(len(passages_per_chapter)), passages_per_chapter)
        self.first_passage = np.concatenate([[0], np.cumsum(passages_per_chapter)]).astype(np.intp)
        self.chapter_lengths = np.diff(passages.starts[self.first_passage]) + headings.lengths
