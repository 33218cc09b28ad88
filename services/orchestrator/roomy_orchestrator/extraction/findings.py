"""A model's reply, checked against the text that it read."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import orjson

from roomy_core.names import NameMatcher
from roomy_core.text import resource
from roomy_core.world import FACT_CHARACTERS, NAME_CHARACTERS, fold
from roomy_orchestrator.extraction.asking import SHORT_SUMMARY, SHORT_TEXT
from roomy_orchestrator.search.passages import best_break

ARTICLE = re.compile(r"^(the|an?|il|lo|la|i|gli|le|un[ao]?) |^l['’]", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s$|(?<=s)['’]$")
_CONTRACTION = re.compile(r"\w(['’](d|ll|ve|re|m)|n['’]t)$", re.IGNORECASE)
_ELIDED_PREPOSITION = re.compile(r"^(d|(d[ae]|a|ne|su|co|que)ll)['’](?=\w)")
_SHORTEST_QUOTE_BYTES = 10
_MOST_ITEMS = 100
# "The young man" is nobody, but a character whom a passage keeps calling "l'innominato" is somebody.
_USES_OF_A_COMMON_NOUN = 4


@dataclass(frozen=True)
class Name:
    text: str
    kind: str
    written: bool
    """Whether the text uses it as a name. One that it does not use can only refer to a known entity."""


@dataclass(frozen=True)
class Claim:
    about: Name
    text: str
    quote: str
    related: Name | None


@dataclass(frozen=True)
class Findings:
    names: list[Name]
    claims: list[Claim]
    summary: str


def read_findings(reply: str, source: str) -> Findings:
    """The router has checked `reply` against the schema."""
    data: dict[str, Any] = orjson.loads(reply)
    stated = data["facts"][:_MOST_ITEMS]
    kinds = {tidy_name(each["name"]): each["kind"] for each in data["names"][:_MOST_ITEMS]}
    listed = {fold(text) for text in kinds}
    for text in (tidy_name(each[key]) for each in stated for key in ("about", "related")):
        if fold(text) not in listed:
            kinds[text] = "character"
    kinds.pop("", None)
    names = {fold(text): _checked(text, kind, source) for text, kind in kinds.items()}
    claims = []
    for each in stated:
        about, text, quote = names.get(fold(tidy_name(each["about"]))), _uncut(each["text"]), _uncut(each["quote"])
        if about and text:
            proves = len(quote.encode()) >= _SHORTEST_QUOTE_BYTES and fold(tidy_name(quote)) not in names
            claims.append(Claim(about, text, quote if proves else "", names.get(fold(tidy_name(each["related"])))))
    return Findings(list(names.values()), claims, _uncut(data.get("summary", ""), SHORT_SUMMARY))


def tidy_name(text: str) -> str:
    """Without a possessive or stray punctuation; empty for a pronoun or a contraction."""
    name = _ELIDED_PREPOSITION.sub("", _POSSESSIVE.sub("", _line(text).strip(' "“”«»,;:!?*_')))
    is_name = any(map(str.isalnum, name)) and len(name) <= NAME_CHARACTERS and not _CONTRACTION.search(name)
    return name if is_name and name.lower().rstrip(".") not in _not_names() else ""


def _checked(text: str, kind: str, source: str) -> Name:
    if kind == "plot":
        return Name(text, kind, written=True)
    uses = [
        source[found.start : found.end]
        for found in NameMatcher({"": [text]}).in_question(source)
        if len(source[found.start : found.end].split()) == len(text.split())
    ]
    # A script without capitals equals its own upper case.
    proper = [use for use in uses if (bare := ARTICLE.sub("", use)) != bare.lower() or bare == bare.upper()]
    if text == text.lower() and proper and len(proper) == len(uses):
        text = " ".join(proper[-1].split())
    return Name(text, kind, bool(proper) or len(uses) >= (_USES_OF_A_COMMON_NOUN if kind == "character" else 1))


def _uncut(text: str, bound: int = SHORT_TEXT) -> str:
    """A text that ran into the schema's bound stops in mid-word, so it is taken back to its last pause."""
    return _line(text[: best_break(text, bound // 2, bound)] if len(text) == bound else text)


def _line(text: str) -> str:
    return " ".join(text.split())[:FACT_CHARACTERS]


@cache
def _not_names() -> frozenset[str]:
    return frozenset(resource(__package__, "prompts/not_names.txt").split())
