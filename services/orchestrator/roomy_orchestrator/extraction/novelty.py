"""Whether a proposal has been made before. A model never words a fact the same way twice."""

import re
from collections.abc import Iterable

from roomy_core.db import Row
from roomy_core.world import NewFact, fold

_LIGHT_WORDS = re.compile(r"the|an?|s?he|it|his|her|its|is|was|ha[sd]|il|l[aeo]?|i|gli|un[ao]?|e|era|ha|aveva|s")
_NEGATIONS = frozenset({"not", "never", "no", "t", "non", "mai"})


def gist(text: str, name: str) -> frozenset[str]:
    own = re.findall(r"\w+", fold(name))
    return frozenset(
        word for word in re.findall(r"\w+", fold(text)) if word not in own and not _LIGHT_WORDS.fullmatch(word)
    )


def is_new(fact: NewFact, name: str, stored: Iterable[Row]) -> bool:
    """`stored` holds the entity's facts of any status, and others that came from the same scene."""
    words = gist(fact.text, name)
    return not any(_repeats(fact, words, name, old) for old in stored)


def _repeats(fact: NewFact, words: frozenset[str], name: str, old: Row) -> bool:
    same_quote = bool(fact.quote and old.quote and _overlap(fold(fact.quote), fold(old.quote)))
    wordings = [gist(text, name) for text in {old.text, old.proposed_text} if text]
    if old.entity_id != fact.entity_id:
        # The author moved it to another entity.
        return same_quote and old.proposed_text is not None and _contained(words, gist(old.proposed_text, name))
    if old.status == "rejected":
        guessed_again = not fact.quote and not old.quote and fact.scene_id is not None and fact.scene_id == old.scene_id
        return same_quote or guessed_again or any(_contained(words, wording) for wording in wordings)
    if old.evidence_lost:
        # Said again with fresh evidence, it lets the author mend the flagged fact by merging.
        return not fact.quote and words in wordings
    return same_quote or words in wordings


def _overlap(one: str, other: str) -> bool:
    short, long = sorted((one.strip(" .,;"), other.strip(" .,;")), key=len)
    return short in long and 5 * len(short) >= 2 * len(long)


def _contained(one: frozenset[str], other: frozenset[str]) -> bool:
    short, long = sorted((one, other), key=len)
    return short <= long and 2 * len(short) >= len(long) and not (long - short) & _NEGATIONS
