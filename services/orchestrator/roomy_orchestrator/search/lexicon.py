"""From words to numbered terms: without case or accents, stemmed, and without the commonest words."""

import re
import string
import unicodedata
from array import array
from collections import defaultdict
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix
from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from roomy_core.names import UNSPACED
from roomy_core.text import resource

UNKNOWN = -1

_STEMMERS = {"en": "english", "it": "italian", "fr": "french", "de": "german", "es": "spanish", "pt": "portuguese"}
# Where words are not spaced each character is a term, and the bonus for pairs of terms finds the words.
_WORD = re.compile(f"[{UNSPACED}]|(?:[^\\W_ʼ{UNSPACED}]|[\u0900-\u0dff])+")
_PUNCTUATION_TO_SPACE = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_LONGEST_WORD = 48
_SHORTEST_MISSPELLING = 6


def words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


@cache
def common_words(language: str) -> frozenset[str]:
    return frozenset(word for line in _word_list(language, "common") for word in line)


@cache
def _base_forms(language: str) -> dict[str, str]:
    return {form: line[0] for line in _word_list(language, "forms") for form in line}


def _word_list(language: str, name: str) -> list[list[str]]:
    text = resource("roomy_orchestrator.search", f"words/{language}.{name}.txt") if language in ("en", "it") else ""
    return [line.split() for line in text.splitlines() if not line.startswith("#")]


class Lexicon(dict[bytes, bytes]):
    """A novel's vocabulary, shared by its revisions. It only grows, so an older index's numbers stay true.

    As a dictionary it remembers the packed terms of each spelling, so a word is analysed once per novel.
    """

    def __init__(self, language: str) -> None:
        self.language = language
        builder = TextAnalyzerBuilder(Tokenizer.raw())
        if language in _STEMMERS:
            builder = builder.filter(Filter.stemmer(_STEMMERS[language]))
        self._analyzer = builder.filter(Filter.ascii_fold()).build()
        self._common = common_words(language)
        self._base = _base_forms(language)
        self._numbers: dict[str, int] = {}
        self._by_initial: defaultdict[str, list[str]] = defaultdict(list)

    def pack(self, text: str) -> bytes:
        """The text's terms as 32-bit numbers. Every step runs in C for a word that was met before."""
        spaced = text.replace("’", " ").replace("“", " ").replace("”", " ").replace("—", " ")
        return b"".join(map(self.__getitem__, spaced.encode().translate(_PUNCTUATION_TO_SPACE).split()))

    def look_up(self, question: list[str]) -> list[int]:
        """The terms of these words, leaving the vocabulary as it is."""
        return [self._numbers.get(self._stem(word), UNKNOWN) for word in question if word not in self._common]

    def is_name(self, word: str) -> bool:
        """Whether the novel only ever writes this word with a capital."""
        return word.capitalize().encode() in self and word.encode() not in self

    def nearest(self, word: str) -> int:
        """For a long word that the novel lacks: a term one slip of the keyboard away, or else with the same root."""
        stem = self._stem(word)
        known = self._by_initial.get(stem[0], [])[:] if len(stem) >= _SHORTEST_MISSPELLING else []
        found = process.extractOne(stem, known, scorer=OSA.distance, score_cutoff=1)
        found = found or process.extractOne(stem, known, scorer=Prefix.similarity, score_cutoff=_SHORTEST_MISSPELLING)
        return self._numbers[found[0]] if found else UNKNOWN

    def __missing__(self, spelling: bytes) -> bytes:
        text = spelling.decode()
        found = [text.lower()] if spelling.isalnum() else words(text)
        packed = array("i", [self._number(self._stem(word)) for word in found if word not in self._common]).tobytes()
        if len(found) <= 3 and len(spelling) <= _LONGEST_WORD:
            self[spelling] = packed
        return packed

    def _stem(self, word: str) -> str:
        return "".join(self._analyzer.analyze(self._base.get(word, word[:_LONGEST_WORD]))) or word

    def _number(self, stem: str) -> int:
        if stem not in self._numbers:
            self._numbers[stem] = len(self._numbers)
            self._by_initial[stem[0]].append(stem)
        return self._numbers[stem]
