"""Numbers as an author may write a chapter's: in words, in English or Italian, or in Roman numerals."""

from functools import cache

LAST = -1

_ITALIAN = "uno due tre quattro cinque sei sette otto nove dieci undici dodici tredici quattordici quindici sedici"
_ITALIAN += " diciassette diciotto diciannove"
_ITALIAN_TENS = "venti trenta quaranta cinquanta sessanta settanta ottanta novanta"
_ITALIAN_ORDINALS = "prim second terz quart quint sest settim ottav non decim"
_ENGLISH = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_ENGLISH += " eighteen nineteen"
_ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ENGLISH_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_ENGLISH_ORDINALS |= {"nine": "ninth", "twelve": "twelfth", "ty": "tieth"}


def _spelled(small: str, tens: str) -> dict[str, int]:
    names = {name: number for number, name in enumerate(small.split(), 1)}
    for ten, name in enumerate(tens.split(), 2):
        for number, unit in enumerate(["", *small.split()[:9]]):
            names[(name[:-1] if unit in ("uno", "otto") else name) + unit] = 10 * ten + number
    return names


@cache
def cardinals() -> dict[str, int]:
    units = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
    tens = [unit.replace("x", "c").replace("v", "l").replace("i", "x") for unit in units]
    roman = {"c" * (n // 100) + tens[n // 10 % 10] + units[n % 10]: n for n in range(1, 400)}
    italian = _spelled(_ITALIAN, _ITALIAN_TENS)
    accented = {name[:-1] + "é": number for name, number in italian.items() if name.endswith("tre")}
    # These two are everyday Italian words far more often than numerals.
    return (
        {name: n for name, n in roman.items() if name not in ("ci", "li")}
        | italian
        | accented
        | _spelled(_ENGLISH, _ENGLISH_TENS)
    )


@cache
def ordinals() -> dict[str, int]:
    names = dict.fromkeys(("last", "final", "ultimo", "ultimi", "ultima", "finale"), LAST) | {"primi": 1, "opening": 1}
    for name, number in _spelled(_ENGLISH, _ENGLISH_TENS).items():
        ending = next((ending for ending in _ENGLISH_ORDINALS if name.endswith(ending)), "")
        names[name.removesuffix(ending) + _ENGLISH_ORDINALS.get(ending, "th")] = number
    for name, number in _spelled(_ITALIAN, _ITALIAN_TENS).items():
        stem = (name if name.endswith(("tre", "sei")) else name[:-1]) + "esim"
        stem = _ITALIAN_ORDINALS.split()[number - 1] if number <= 10 else stem
        names |= {stem + "o": number, stem + "a": number}
    return names
