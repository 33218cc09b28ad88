"""Finding the World's names in prose and in questions."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, Implementation

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
"""Scripts in which a name touches its neighbours: Thai, Lao, Burmese, Khmer, kana, Han and Hangul."""

_UNSPACED = re.compile(f"[{UNSPACED}]")
_SAME = {"’": "'", "‘": "'", "ʼ": "'", "`": "'", "´": "'", "\xa0": " ", "\u202f": " ", "‑": "-", "İ": "I"}
_ACCENTS = re.compile("[\u0300-\u036f]")
_TITLES = re.compile(
    "mrs?|ms|miss|master|mister|sir|lady|lord|dame|madame?|mademoiselle|monsieur|mme|mlle|dr|doctor|prof(essore?)?"
    "|rev|saint|st|captain|colonel|major|general|admiral|inspector|king|queen|prince(ss)?|count(ess)?|duke|duchess"
    "|baron(ess|essa|e)?|father|mother|brother|sister|uncle|aunt|old|young|little|the|an?|jr|sr"
    "|sig|signor(a|e|ina)?|don|donna|fra|frate|padre|madre|suor|san|santa|mastro|maestro|dott(or|ore|oressa)?"
    "|conte|contessa|principe(ssa)?|re|regina|duca|marches[ae]|cardinale?|capitano|commissario|zi[ao]|il|l[aeo]|i|gli"
)
# "Will you come?" and "May the day be long": a verb, whoever else bears the name.
_VERB_OPENING = re.compile(r"(Will|May|Mark|Grant|Hope) (I|you|he|she|it|we|they|the|this|that|there|my|your|not)\b")
_OPENERS = " \"“”«»‘’'—–-([_*"


class Mention(NamedTuple):
    """Offsets in the original text. Several entities are candidates that share the name; none is preferred."""

    start: int
    end: int
    entity_ids: tuple[str, ...]


class Form(NamedTuple):
    """A way to call an entity: one of its names, or a part of it such as a surname."""

    entity_id: str
    text: str
    name: str


class NameMatcher:
    def __init__(self, names: Mapping[str, Sequence[str]]) -> None:
        forms: defaultdict[str, list[Form]] = defaultdict(list)
        for entity_id, own in names.items():
            for name in own:
                for text in (name, *name_parts(name)):
                    for spelling in _spellings(text):
                        forms[spelling].append(Form(entity_id, text, name))
        self._forms = list(forms.values())
        self._automaton = AhoCorasick(forms, store_patterns=False, implementation=Implementation.ContiguousNFA)

    def in_question(self, text: str) -> list[Mention]:
        """Lenient: people type in lower case and leave out accents."""
        return _longest(list(self._whole_words(text)))

    def in_prose(self, text: str) -> list[Mention]:
        """Strict: a capital counts, and one that opens a sentence proves nothing for a name that is also a word."""
        return _longest(self._written(text))

    def may_be_in(self, text: str) -> bool:
        return any(self._whole_words(text))

    def forms_in_prose(self, text: str, *, sure: bool = True) -> set[Form]:
        """Every name that the text uses, also inside a longer one; unless `sure`, every name that it may be using."""
        if sure:
            return {form for _, _, forms in self._written(text) for form in forms}
        found = self._whole_words(text)
        return {form for start, end, forms in found for form in forms if _is_written_as(form.text, text[start:end])}

    def _whole_words(self, text: str) -> Iterator[tuple[int, int, list[Form]]]:
        for pattern, start, end in self._automaton.find_matches_as_indexes(_plain(text).lower(), overlapping=True):
            if not splits_word(text, end) and not splits_word(text, start) and text[end : end + 2] not in ("'t", "’t"):
                yield start, end, self._forms[pattern]

    def _written(self, text: str) -> list[tuple[int, int, list[Form]]]:
        found = []
        fitting: dict[str, list[Form]] = {}
        inside_sentence = set()
        for start, end, forms in self._whole_words(text):
            written = text[start:end]
            if written not in fitting:
                fitting[written] = [form for form in forms if _is_written_as(form.text, written)]
            if not fitting[written]:
                continue
            if not _opens_sentence(text, start):
                inside_sentence.add(written)
            elif (verb := _VERB_OPENING.match(text, start)) and verb.end(1) == end:
                continue
            found.append((start, end, fitting[written]))
        words = {written for written, forms in fitting.items() if not forms}
        doubtful = {written for written in fitting if written.lower() in words} - inside_sentence
        return [each for each in found if text[each[0] : each[1]] not in doubtful] if doubtful else found


def splits_word(text: str, at: int) -> bool:
    """Whether this offset falls inside a word of a script that is written with spaces."""
    return 0 < at < len(text) and _in_word(text[at]) and _in_word(text[at - 1])


def name_parts(name: str) -> list[str]:
    """What a longer name is shortened to: "Anna" and "Rossi" for "Dr. Anna Rossi", nothing for "Anna's maid"."""
    head = _plain(name).partition(",")[0].partition("(")[0]
    if "'s " in head.lower():
        return []
    parts = []
    for word in head.split():
        if _TITLES.fullmatch(word.lower().rstrip(".")):
            continue
        if not word.lstrip("'")[:1].isupper():
            break
        if len(word) > 2 and not word.endswith(".") and word != name:
            parts.append(word)
    return parts


@lru_cache(maxsize=4096)
def _in_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM" and character != "ʼ" and not _UNSPACED.match(character)


def _plain(text: str) -> str:
    """One apostrophe and one space, at the same offsets; lower-casing the result keeps them too."""
    if not text.isascii():
        for other, usual in _SAME.items():
            text = text.replace(other, usual)
    return text


def _bare(text: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def _spellings(name: str) -> set[str]:
    name = " ".join(_plain(name).lower().split())
    found = {name}
    if not name.isascii():
        apart = unicodedata.normalize("NFD", name)
        found |= {apart, apart.replace("\u0300", "\u0301"), apart.replace("\u0301", "\u0300")}
        found |= {unicodedata.normalize("NFC", each) for each in found}
        found |= {_bare(name), _bare(re.sub("[\u0300\u0301](?= |$)", "'", apart))}
    if ". " in name:
        found |= {each.replace(". ", " ") for each in found}
    return found - {""}


@lru_cache(maxsize=4096)
def _is_written_as(name: str, written: str) -> bool:
    if written.isascii() and not name.isascii() and len(written) <= 4 and written == _bare(name) != _plain(name):
        return False  # An accent is all that tells short words apart.
    # Only the last capital is asked for: titles and articles vary, as in "Don Abbondio" and "don Abbondio".
    capitals = [at for at, word in enumerate(name.split()) if word != word.lower()]
    return not capitals or (word := written.split()[capitals[-1]]) != word.lower()


def _opens_sentence(text: str, start: int) -> bool:
    before = text[max(0, start - 6) : start]
    return before.rstrip(_OPENERS)[-1:] in ".!?…:\n" or before[-1] in '"“«'


def _longest(found: list[tuple[int, int, list[Form]]]) -> list[Mention]:
    mentions: list[Mention] = []
    for start, end, forms in sorted(found, key=lambda each: (each[0], -each[1])):
        if not mentions or end > mentions[-1].end:
            # A name that the author gave outranks the same word cut from someone else's.
            meant = [form for form in forms if form.text == form.name] or forms
            mentions.append(Mention(start, end, tuple(dict.fromkeys(form.entity_id for form in meant))))
    return mentions
