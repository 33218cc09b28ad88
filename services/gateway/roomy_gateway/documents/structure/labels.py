"""What one line says about itself: "Capitolo terzo", "IV. The Storm", "Epilogue", "* * *"."""

import re
from dataclasses import dataclass
from typing import Literal

from roomy_gateway.documents.structure.numbers import read_number

LabelKind = Literal["part", "chapter", "scene", "number", "prologue", "interlude", "epilogue", "matter", "contents"]

LONGEST_HEADING = 400

_KEYWORDS: dict[str, LabelKind] = {
    **dict.fromkeys(("chapter", "chap", "ch", "capitolo", "cap", "capo", "stave", "canto"), "chapter"),
    **dict.fromkeys(("chapitre", "capítulo", "capitulo", "kapitel"), "chapter"),
    **dict.fromkeys(("part", "parte", "book", "libro", "volume", "vol", "tomo", "act", "atto"), "part"),
    **dict.fromkeys(("partie", "livre", "teil"), "part"),
    **dict.fromkeys(("scene", "scena"), "scene"),
    **dict.fromkeys(("day", "giorno", "giornata"), "number"),
    **dict.fromkeys(("prologue", "prologo", "letter", "lettera"), "prologue"),
    **dict.fromkeys(("interlude", "interludio", "intermezzo"), "interlude"),
    **dict.fromkeys(("epilogue", "epilogo"), "epilogue"),
    **dict.fromkeys(("appendix", "appendice"), "matter"),
}
_NAMES: dict[LabelKind, str] = {
    "prologue": "prologue|prolog|prologo|prelude|preludio|introduction|introduzione|preface|prefazione|foreword"
    "|premessa|proemio|antefatto|preambolo",
    "interlude": "interlude|interludio|intermezzo",
    "epilogue": "epilogue|epilog|epilogo|afterword|postfazione|conclusion|conclusione|postscript|poscritto",
    "contents": "contents|table of contents|indice|indice generale|indice dei capitoli|sommario",
    "matter": "acknowledge?ments?|ringraziamenti|dedication|dedica|epigraph|epigrafe|copyright|colophon|imprint"
    "|title page|frontespizio|about the author|autore|autrice|also by .{1,40}|dello stesso autore"
    "|(?:author|transcriber|translator|editor|publisher)['’]s notes?|bibliography|bibliografia|glossary|glossario"
    "|not[ae] del(?:l['’]| )(?:autore|autrice|trascrittore|traduttore|editore)|appendix(?: [a-z])?|appendice"
    "|licen[cs]e|licenza|endnotes|footnotes|list of illustrations",
}
_NAMED = re.compile(
    r"(?P<article>(?:the|an?|il|la) |l['’])?(?:{})(?:[.:]?$|(?:[.:]| ?[—–]| -+| ?\n) ?(?P<title>.+))".format(
        "|".join(f"(?P<{kind}>{names})" for kind, names in _NAMES.items())
    ),
    re.IGNORECASE | re.DOTALL,
)
_WORD = re.compile(r"(?i:cap(?:itolo)?|chapter|parte?)(?=\d)|\w+[°º]?")
_MONTH = (
    "(?:january|february|march|april|may|june|july|august|september|october|november|december"
    "|gennaio|febbraio|marzo|aprile|maggio|giugno|luglio|agosto|settembre|ottobre|novembre|dicembre)"
)
_DAY = r"\d\d?(?:st|nd|rd|th|[°º])?"
_DATE = re.compile(
    rf"(?:[^\W\d]+,? ){{0,3}}(?:(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})(?:,? \d{{4}})?"
    r"|\d\d?[/.]\d\d?[/.]\d{2,4})\.?",
    re.IGNORECASE,
)
_UNNUMBERED = {"last", "final", "ultimo", "ultima", "finale", "unico"}
_CJK = re.compile(r"第[\d一二三四五六七八九十百千零〇两]{1,8}([章回部卷])(?:$|[\s:：]\s?(.*))")
_ORNAMENTS = "*#~=_-–—•·◦∙●○◆◇♦❖✦✧✱✳✴❦❧☙⁂§※⋆★☆∗＊⁎+°^|/\\─━═◊■□▪❋❀✿♠♣♥†¤∞"
_FRAME = _ORNAMENTS + " \t\n\xa0"
_SEPARATOR = re.compile(rf"[{re.escape(_ORNAMENTS)}\s]+|[-~=]*(?:o0o|oOo|<>|<{{3,4}}>{{3,4}}|xxx|XXX\s+XXX)[-~=]*")
_PUNCTUATION = ".:)-–—|·•,"


@dataclass(frozen=True, slots=True)
class Label:
    kind: LabelKind
    number: int | None = None
    title: str = ""  # what follows the name and the number
    spelling: str = ""  # of the number


def is_separator(text: str) -> bool:
    """A line of ornaments. A lone dash or an ellipsis is a character who says nothing."""
    if len(text) > 200 or text in ("—", "–", "-", "xxx"):
        return False
    return _SEPARATOR.fullmatch(text) is not None


def is_date(text: str) -> bool:
    """The line that opens a letter or a diary's entry."""
    return len(text) < 60 and _DATE.fullmatch(text) is not None


def read_label(text: str) -> Label | None:
    if len(text) > LONGEST_HEADING:
        return None
    text = text.replace("\xa0", " ")
    # Ornaments count only on both sides, since a leading dash alone opens dialogue.
    if text[:1] in _FRAME and text[-1:] in _FRAME:
        text = text.strip(_FRAME)
    elif text[:1] in "[(" and text[-1:] in "])":
        text = text[1:-1]
    if not text[:1].isalnum():
        return None
    if named := _NAMED.match(text):
        if named["article"] and named["matter"] and not named["matter"].lower().startswith("aut"):
            return None  # "La licenza" is a chapter's title
        return Label(next(kind for kind in _NAMES if named[kind]), title=named["title"] or "")
    if cjk := _CJK.match(text):
        return Label("chapter" if cjk[1] in "章回" else "part", title=cjk[2] or "")
    words = list(_WORD.finditer(text, 0, 60))
    if len(words) > 1 and words[0][0].lower() in ("the", "il", "la"):
        return _number_first(text, words[1:], bare=False)
    if words and (kind := _KEYWORDS.get(words[0][0].lower())):
        return _keyword_first(kind, text, words[1:])
    return _number_first(text, words, bare=True)


def _keyword_first(kind: LabelKind, text: str, words: list[re.Match[str]]) -> Label | None:
    if words and words[0][0].lower() in ("the", "n", "no", "numero", "number"):
        words = words[1:]
    if words and words[0][0].lower() in _UNNUMBERED:
        return _with_title(kind, None, "", text[words[0].end() :])
    number = _leading_number(text, words)
    if number is None:
        return None
    value, spelling, used = number
    return _with_title(
        kind, value, "days" if kind == "number" else spelling, text[words[used - 1].end() :].removeprefix(" bis")
    )


def _number_first(text: str, words: list[re.Match[str]], *, bare: bool) -> Label | None:
    number = _leading_number(text, words)
    if number is None:
        return None
    value, spelling, used = number
    after = words[used] if used < len(words) else None
    if after and text[words[used - 1].end() : after.start()] == " " and (kind := _KEYWORDS.get(after[0].lower())):
        return _with_title(kind, value, "days" if kind == "number" else spelling, text[after.end() :])
    rest = text[words[used - 1].end() :]
    if not bare or value > 999 or (text[0].islower() and rest) or rest[:1] == "," or rest[1:2].isdigit():
        return None
    # "I Promessi Sposi" and "One Day" are titles; "3 The Storm" and "IV THE STORM" are numbered.
    unpunctuated = rest[:1] == " " and rest[1:2].isalpha()
    if unpunctuated and (spelling == "words" or is_date(text) or (spelling == "roman" and not rest.isupper())):
        return None
    return _with_title("number", value, spelling, rest)


def _leading_number(text: str, words: list[re.Match[str]]) -> tuple[int, str, int] | None:
    """The longest run of words that is a number ("One Hundred and Twenty-One"), with its length."""
    if not words or read_number(words[0][0]) is None:
        return None
    for used in range(min(len(words), 5), 0, -1):
        if number := read_number(text[words[0].start() : words[used - 1].end()]):
            return *number, used
    return None


def _with_title(kind: LabelKind, number: int | None, spelling: str, rest: str) -> Label | None:
    title = rest.lstrip(_PUNCTUATION + " \t\n\xa0")
    joint = rest[: len(rest) - len(title)]
    runs_on = title[:1].islower() and joint.strip(" ") in ("", ",", "-")
    if title and (not joint or runs_on):
        return None
    return Label(kind, number, title, spelling)
