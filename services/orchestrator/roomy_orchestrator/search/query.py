"""What a question asks the index for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from roomy_orchestrator.search.lexicon import UNKNOWN, Lexicon, common_words, words

Phrase = tuple[int, ...]

_MOST_WORDS = 400
_MOST_CORRECTIONS = 3
_MOST_ALIASES = 12


@dataclass
class Query:
    terms: dict[int, float] = field(default_factory=dict)
    """With their weights."""
    pairs: set[tuple[int, int]] = field(default_factory=set)
    names: set[int] = field(default_factory=set)
    aliases: dict[int, set[Phrase]] = field(default_factory=dict)
    """Other names, whose occurrences count as the term's own."""

    def add(self, lexicon: Lexicon, text: str, weight: float = 1.0) -> None:
        terms, corrections = [], 0
        for word in telling_words(text, lexicon.language):
            [term] = lexicon.look_up([word])
            if term == UNKNOWN and corrections < _MOST_CORRECTIONS:
                term, corrections = lexicon.nearest(word), corrections + 1
            terms.append(term)
            if lexicon.is_name(word):
                self.names.add(term)
        self.terms = {term: weight for term in terms if term != UNKNOWN} | self.terms
        self.pairs |= {pair for pair in pairwise(terms) if UNKNOWN not in pair}

    def add_aliases(self, lexicon: Lexicon, written: str, names: Sequence[str], weight: float = 1.0) -> None:
        """Let each of `names` stand for the name `written` in the question, even if the text never uses that one."""
        own = lexicon.look_up(words(written))
        # A name that the text lacks gets a number of its own, below those of the vocabulary.
        term = own[-1] if own and own[-1] != UNKNOWN else UNKNOWN - 1 - len(self.aliases)
        phrases = {tuple(lexicon.look_up(words(name))) for name in names[:_MOST_ALIASES]}
        if others := {phrase for phrase in phrases if phrase and term not in phrase and UNKNOWN not in phrase}:
            self.aliases[term] = self.aliases.get(term, set()) | others
            self.names.add(term)
            self.terms.setdefault(term, weight)


def telling_words(text: str, language: str) -> list[str]:
    """The words worth looking for. The question need not be in the novel's language."""
    found = words(text)
    if len(found) > _MOST_WORDS:
        found = found[: _MOST_WORDS // 2] + found[-_MOST_WORDS // 2 :]
    spoken = max((language, "en", "it"), key=lambda each: sum(word in common_words(each) for word in found))
    return [word for word in found if word not in common_words(spoken) and word not in common_words(language)]
