"""For a text that goes without its citations: a warning after each quotation that is not in the manuscript."""

import re
from collections.abc import Iterable
from itertools import pairwise

from roomy_core.grounding import Citation
from roomy_core.language import guess_language

_CLOSING_MARK = re.compile(r"""(?: ?(?:>>|["”»’'」“]))?""")
# The browser draws these as it does the warning in an answer.
_NOT_THERE = {"en": "[not in the manuscript]", "it": "[non è nel manoscritto]"}
_LOOKALIKE = re.compile("|".join(map(re.escape, _NOT_THERE.values())))
_ECHO = re.compile(f"^ ?(?:{_LOOKALIKE.pattern})")


def with_warnings(text: str, citations: Iterable[Citation], language: str) -> str:
    """In the text's own language, or in `language` if it does not tell.

    A model may write a warning's words too. They give way to a true one, and elsewhere get round brackets.
    """
    ends = [each["answer_end"] for each in citations if each["kind"] == "quotation" and not each["verified"]]
    cuts = [0, *(mark.end() for end in ends if (mark := _CLOSING_MARK.match(text, end))), len(text)]
    first, *rest = (text[start:end] for start, end in pairwise(cuts))
    warning = _NOT_THERE[guess_language(text, language)] if ends else ""
    pieces = (first, *(_ECHO.sub("", piece) for piece in rest))
    return f" {warning}".join(_LOOKALIKE.sub(lambda found: f"({found[0][1:-1]})", piece) for piece in pieces)
