"""Searching a view of the book for a question. Chat and the search route both come through here."""

import asyncio
from collections.abc import Sequence
from itertools import chain, islice, zip_longest

from roomy_core.names import Mention
from roomy_orchestrator.context import wording
from roomy_orchestrator.context.inquiry import Turn
from roomy_orchestrator.context.view import View
from roomy_orchestrator.search.query import Query, telling_words

_EARLIER_WEIGHT = 0.6
_MOST_MENTIONS = 8
_INTRODUCTIONS = 3
_MOST_NAMESAKES = 20
# Up to here ranking costs less than the hop to a thread.
_TERMS_TIMES_PASSAGES_ON_THE_LOOP = 100_000


class Search:
    def __init__(self, view: View, question: str, history: Sequence[Turn] = (), selection: str = "") -> None:
        self._view = view
        self.mentions = view.matcher.in_question(question)
        self.query = Query()
        self._add(question, self.mentions, 1)
        language = view.manuscript.lexicon.language
        self.words = telling_words(wording.without_framing(_without(question, self.mentions)), language)
        """The question's own, apart from the World's names."""
        self._introduces = len(self.words) <= 2 and wording.asks_for_introduction(question)
        if selection:
            self._add(selection, view.matcher.in_prose(selection), _EARLIER_WEIGHT)
        elif history and (wording.leans_on_earlier_turns(question) or not self.query.terms):
            # "And what does she do?" has its subject in an earlier question.
            for turn in [turn for turn in reversed(history[-6:]) if turn.role == "user"]:
                self._add(turn.text, view.matcher.in_question(turn.text), _EARLIER_WEIGHT / (1 + len(self.mentions)))
                self._introduces = self._introduces and not self.words
                if not wording.leans_on_earlier_turns(turn.text):
                    break

    async def best(self, limit: int, within: Sequence[range] | None = None) -> list[int]:
        """The numbers of the best passages, of all or of those `within`."""
        if len(self.query.terms) * self._view.passage_count > _TERMS_TIMES_PASSAGES_ON_THE_LOOP:
            return await asyncio.to_thread(self._best, limit, within)
        return self._best(limit, within)

    def _best(self, limit: int, within: Sequence[range] | None) -> list[int]:
        from roomy_orchestrator.search.ranking import earliest, rank  # Loaded with the index, like numpy.

        index, chapters = self._view.manuscript.index, len(self._view.chapters)
        found = rank(index, self.query, chapters, limit, within)
        if self._introduces and within is None:
            first = earliest(index, self.query, chapters, _MOST_NAMESAKES)
            first = list(islice(filter(self._names_the_subject, first), _INTRODUCTIONS)) or first[:_INTRODUCTIONS]
            mixed = chain(first[:1], chain.from_iterable(zip_longest(first[1:], found)))
            found = [number for number in dict.fromkeys(mixed) if number is not None]
        return found[:limit]

    def _names_the_subject(self, number: int) -> bool:
        """The index ignores case, but "la vittoria" does not introduce Vittoria."""
        subjects = {each for mention in self.mentions for each in mention.entity_ids}
        written = self._view.matcher.in_prose(self._view.manuscript.passage(number).text) if subjects else []
        return any(subjects.intersection(mention.entity_ids) for mention in written)

    def _add(self, text: str, mentions: Sequence[Mention], weight: float) -> None:
        lexicon = self._view.manuscript.lexicon
        self.query.add(lexicon, wording.without_framing(text), weight)
        for mention in mentions[:_MOST_MENTIONS]:
            # A shared surname does not say whose other names to look for.
            if len(mention.entity_ids) == 1:
                names = self._view.entities[mention.entity_ids[0]].names
                self.query.add_aliases(lexicon, text[mention.start : mention.end], names, weight)


def _without(text: str, mentions: Sequence[Mention]) -> str:
    ends = [0, *(mention.end for mention in mentions)]
    starts = [*(mention.start for mention in mentions), len(text)]
    return " ".join(text[end:start] for end, start in zip(ends, starts, strict=True))
