"""The author's quotation marks and apostrophes, and putting a model's text into them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from roomy_core.editorial.tokens import Token

DASHES = ("—", "–", "-")
_CONVENTIONS = {
    ("«", "»"): r"«(?=\s?[^\s,.;])",
    ("»", "«"): r"(?<!\S)»(?=\w)",
    ("„", "“"): "„",
    ("“", "”"): "“(?=\\w)",
    ('"', '"'): r'(?<!\S)"(?=\S)',
    ("<<", ">>"): "<<",
    ("‘", "’"): r"(?<!\S)‘",
    ("'", "'"): r"(?<!\S)'(?=[A-Z])",
    ("「", "」"): "「",
    **{(dash, dash): rf"(?m)^{dash} ?\w" for dash in DASHES},
}
_DOUBLE = {"«", "»", "“", "”", "„", '"', "<<", ">>"}
_BEFORE_AN_OPENING = {*_DOUBLE, *DASHES, "(", "[", ":"}


@dataclass(frozen=True)
class Marks:
    opening: str
    closing: str
    apostrophe: str
    used: frozenset[str]
    """An author may use a second kind, for thoughts or for a quotation inside another."""

    @classmethod
    def of(cls, *samples: str) -> "Marks":
        """The first sample that has dialogue, or an apostrophe, decides."""
        pair, apostrophe, used = ("", ""), "", frozenset[str]()
        for text in reversed(samples):
            counts = {each: len(re.findall(pattern, text)) for each, pattern in _CONVENTIONS.items()}
            if any(counts.values()):
                pair, used = max(counts, key=counts.__getitem__), frozenset(mark for mark in _DOUBLE if mark in text)
            if "'" in text or "’" in text:
                apostrophe = max("’'", key=text.count)
        return cls(*pair, apostrophe, used)

    def adopted(self, tokens: Sequence[Token]) -> list[Token]:
        """Marks that the author never uses become the author's own."""
        result = []
        for at, token in enumerate(tokens):
            text = token.text
            if self.opening and text in _DOUBLE and text not in self.used:
                text = self._own(tokens, at)
            elif self.apostrophe and (len(text) > 1 or (at and not tokens[at - 1].is_blank)):
                text = text.replace("'" if self.apostrophe == "’" else "’", self.apostrophe)
            elif self.apostrophe == "’" and text == "'":
                text = "‘"
            if text == token.text:
                result.append(token)
            elif text:
                result.append(Token(text, token.look if len(text) == len(token.text) else token.look[:1] * len(text)))
        return result

    def _own(self, tokens: Sequence[Token], at: int) -> str:
        opening = _opens(tokens, at)
        if self.opening not in DASHES:
            return self.opening if opening else self.closing
        if opening:
            return f"{self.opening} "
        return "" if at + 1 == len(tokens) or not tokens[at + 1].text.isspace() else f" {self.closing}"


def _opens(tokens: Sequence[Token], at: int) -> bool:
    if at == 0 or tokens[at - 1].is_break:
        return True
    if tokens[at].text in ("<<", ">>"):
        return tokens[at].text == "<<"
    followed = at + 1 < len(tokens) and not tokens[at + 1].is_blank and tokens[at + 1].text not in ",.;"
    return followed and (tokens[at - 1].is_blank or tokens[at - 1].text in _BEFORE_AN_OPENING)


_PLAIN = str.maketrans({"’": "'", "‘": "'", "…": "...", "\u00a0": " ", "\u202f": " ", "–": "—"})


def folded(tokens: Sequence[Token]) -> list[Token]:
    """The same tokens, less the differences of style and typography that a model makes without meaning to."""
    return [
        Token("“" if _opens(tokens, at) else "”")
        if token.text in _DOUBLE
        else Token("\0" if token.is_break else token.text.translate(_PLAIN), note=token.note)
        for at, token in enumerate(tokens)
    ]
