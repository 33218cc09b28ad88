"""A conversation's title is a pure function of its first question."""

import re

_LONGEST = 60
GENERIC = {"en": "New chat", "it": "Nuova chat"}


def title_of(question: str) -> str:
    text = " ".join(question.split()[:_LONGEST])
    if len(text) <= _LONGEST:
        return text
    # One unbroken word, or a script without spaces, is cut where it must be.
    words = text[:_LONGEST].rpartition(" ")[0] or text[: _LONGEST - 1]
    return re.sub(r"[\s,;:.—–-]+$", "", words) + "…"


def wants_title(title: str, named_by_author: bool) -> bool:
    return not named_by_author and title.strip().casefold() in ("", *map(str.casefold, GENERIC.values()))
