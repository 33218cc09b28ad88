"""Italian or English, told by their commonest words."""

import re

_ITALIAN = frozenset(
    """il lo la le gli di che non un una per con del della è era si ma più da al nel sono e capitolo disse
    chi cosa perché quale quali quando dove quanto quanta quanti quante""".split()  # noqa: SIM905
)
_ENGLISH = frozenset(
    """the and of to was he she that it with his her you had not is at for but they chapter said
    who what why which when where how does could""".split()  # noqa: SIM905
)
_WORD = re.compile(r"\w+")


def guess_language(text: str, hint: str) -> str:
    """`it` or `en`. `hint`, a language tag, decides only when the words do not."""
    leaning = sum((word in _ITALIAN) - (word in _ENGLISH) for word in _WORD.findall(text.lower()))
    return "it" if leaning > 0 or (leaning == 0 and hint.lower().startswith("it")) else "en"


def prompt_language(novel_language: str) -> str:
    """Prompts exist in these two."""
    return "it" if novel_language == "it" else "en"
