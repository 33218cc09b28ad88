"""Numbers as headings spell them: digits, Roman numerals, and Italian or English words."""

from functools import cache

_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_ROMAN |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_HIGHEST = 399

_EN = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_EN += " eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
_EN_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_EN_ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}
_IT = "uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici quindici sedici"
_IT += " diciassette diciotto diciannove venti trenta quaranta cinquanta sessanta settanta ottanta novanta"
_IT_ORDINALS = "prim second terz quart quint sest settim ottav non decim"


def roman(number: int) -> str:
    letters = ""
    for symbol, value in _ROMAN.items():
        times, number = divmod(number, value)
        letters += symbol * times
    return letters


def _pieces(number: int, vocabulary: str, hundred: str) -> list[str]:
    names = vocabulary.split()
    hundreds, rest = divmod(number, 100)
    pieces = [names[hundreds - 1], hundred] if hundreds else []
    if rest >= 20:
        pieces.append(names[17 + rest // 10])
        rest %= 10
    return [*pieces, names[rest - 1]] if rest else pieces


def _english(number: int) -> list[str]:
    *head, last = _pieces(number, _EN, "hundred")
    ordinal = _EN_ORDINALS.get(last) or (last[:-1] + "ieth" if last.endswith("y") else last + "th")
    stem = "".join(head)
    return [start + end for start in (stem, stem.replace("hundred", "hundredand")) for end in (last, ordinal)]


def _italian(number: int) -> list[str]:
    word = "".join(_pieces(number, _IT, "cento")).removeprefix("uno" if number >= 100 else "")
    for long, short in (("iuno", "uno"), ("auno", "uno"), ("iotto", "otto"), ("aotto", "otto"), ("oott", "ott")):
        word = word if word.endswith("diciotto") else word.replace(long, short)
    firsts = _IT_ORDINALS.split()
    if number <= 10:
        stems = [firsts[number - 1]]
    else:
        stems = [(word if word.endswith(("tre", "sei")) else word[:-1]) + "esim"]
        if number < 100 and number % 10:  # the older "decimoprimo", "ventesimo secondo"
            stems.append(_italian(number - number % 10)[1] + firsts[number % 10 - 1])
    return [word, *(stem + ending for stem in stems for ending in "oa")]


@cache
def _words() -> dict[str, int]:
    return {word: n for n in range(1, _HIGHEST + 1) for word in (*_english(n), *_italian(n))} | {"zero": 0}


@cache
def _numerals() -> dict[str, int]:
    return {roman(n): n for n in range(1, _HIGHEST + 1)}


def read_number(text: str) -> tuple[int, str] | None:
    """The value, and how it is written: `digits`, `roman` or `words`."""
    key = text.lower().replace("-", "").replace(" ", "").replace("é", "e").replace("è", "e").rstrip("°ºª")
    digits = key[:-2] if key.endswith(("st", "nd", "rd", "th")) else key.rstrip("ab")
    if digits.isdecimal() and len(digits) <= 4 and " " not in text and "-" not in text:
        return int(digits), "digits"
    if key in _words():
        return _words()[key], "words"
    value = _numerals().get(text.upper().rstrip("°º"))
    return (value, "roman") if value else None
