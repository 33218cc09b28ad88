"""The chapters that a question names: "chapter 3", "il terzo capitolo", "chapters II-IV of book two"."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from roomy_orchestrator.context.manuscript import Chapter
from roomy_orchestrator.context.numerals import LAST, cardinals, ordinals

_LONGEST_RANGE = 400

_CHAPTER = re.compile(r"chapters?|chaps?|chs?|capitol[oi]|capp?")
_PART = re.compile(r"part|book|volume|parte|libro|tomo")
_KINDS = {"prologue": "prologue", "prologo": "prologue", "epilogue": "epilogue", "epilogo": "epilogue"}
_TOKEN = re.compile(r"\d+|[^\W\d]+|[-–,;?!]")
_ANY = re.compile(r"ch|cap|log")
_SUFFIXES = {"st", "nd", "rd", "th", "º", "o", "n", "no", "number", "numero"}
_DETERMINERS = {"the", "a", "this", "that", "which", "what", "each", "every", "un", "questo", "quel", "quale", "ogni"}
_AND = {",", "and", "e", "ed", "or"}
_TO = {"-", "–", "to", "through", "a", "al"}


def named_chapters(
    question: str, chapters: Sequence[Chapter], open_chapter: Chapter | None
) -> tuple[list[Chapter], int]:
    """The chapters named, and how many more were named that are not among `chapters`."""
    question = question.lower()
    if not _ANY.search(question):
        return [], 0
    tokens = _tokens(question)
    numbered = _of_named_part(tokens, [chapter for chapter in chapters if chapter.outline.number])
    found: dict[str, Chapter] = {}
    missing = 0
    for at, token in enumerate(tokens):
        if token in _KINDS:
            found |= {chapter.code: chapter for chapter in chapters if chapter.outline.kind == _KINDS[token]}
        elif _CHAPTER.fullmatch(token):
            if open_chapter and at and tokens[at - 1] in ("this", "questo", "current"):
                found[open_chapter.code] = open_chapter
            for number in _numbers_around(tokens, at, len(numbered)):
                if 0 < number <= len(numbered):
                    found[numbered[number - 1].code] = numbered[number - 1]
                else:
                    missing += 1
    return list(found.values()), missing


def _tokens(question: str) -> list[str]:
    tokens = [token for token in _TOKEN.findall(question) if token not in _SUFFIXES]
    joined = re.sub(r"\b(\w+ty) (?:- )?(\w+)", _compound, " ".join(tokens))
    return joined.split()


def _compound(found: re.Match[str]) -> str:
    return found[1] + found[2] if _number(found[1] + found[2]) else found[0]


def _of_named_part(tokens: list[str], chapters: list[Chapter]) -> list[Chapter]:
    """Where numbering starts again in each part, "book two, chapter 3" counts within that part."""
    parts = [list(run) for name, run in groupby(chapters, lambda chapter: chapter.outline.part) if name]
    for at, token in enumerate(tokens):
        if parts and _PART.fullmatch(token):
            for number in _numbers_around(tokens, at, len(parts)):
                part = parts[number - 1] if 0 < number <= len(parts) else []
                runs_on = part and part[0].outline.number in set(map(_number, _tokens(part[0].outline.title.lower())))
                return chapters if runs_on and number > 1 else part
    return chapters


def _numbers_around(tokens: list[str], at: int, count: int) -> list[int]:
    before = tokens[max(0, at - 4) : at][::-1]
    # "The first three chapters", "gli ultimi due capitoli".
    if len(before) > 1 and (size := _number(before[0])) and (end := ordinals().get(before[1])) in (1, LAST):
        size = min(size, count)
        return list(range(1, size + 1) if end == 1 else range(count - size + 1, count + 1))
    after = tokens[at + 1 : at + 40]
    word = before[0] if before else ""
    # In "the chapter I wrote" and "nel terzo capitolo i bravi" no numeral follows.
    described = word in _DETERMINERS or word in ordinals()
    numbers = [] if described and after[:1] in (["i"], ["sei"], ["one"], ["prima"]) else list(_listed(after))
    if not numbers and (word in ordinals() or (word.isdecimal() and tokens[at][-1] not in "si")):
        linked = [token for token in before[2:] if token in ordinals()] if set(before[1:2]) & _AND else []
        numbers = [_number(token) for token in [word, *linked][::-1]]
    return [count if number == LAST else number for number in numbers]


def _listed(tokens: list[str]) -> Iterator[int]:
    previous, link = 0, ","
    for token in tokens[1:] if tokens[:1] in (["da"], ["dal"]) else tokens:
        # After "chapter 3," a word such as "I", "di" or "sei" is seldom a number.
        number = _number(token) if link and not (previous and token in ("i", "sei", "one", "prima", "first")) else 0
        if number and link in _TO and previous > 0:
            yield from range(previous + 1, min(number, previous + _LONGEST_RANGE) + 1)
        elif number:
            yield number
        elif not (previous and token in _AND | _TO):
            return
        previous, link = number or previous, "" if number else token


def _number(token: str) -> int:
    return int(token[:6]) if token.isdecimal() else cardinals().get(token) or ordinals().get(token, 0)
