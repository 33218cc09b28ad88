"""For a text that goes without its citations: a warning after each quotation that is not in the manuscript."""

import re
from collections.abc import Iterable
from itertools import pairwise

from roomy_core.grounding import Citation
from roomy_core.language import guess_language

_CLOSING_MARK = re.compile(r"""(?: ?(?:>>|["”»’'」“]))?""")
# The browser draws these as it does the warning in an answer.
_NOT_THERE = {"en": "[not in the manuscript]", "it": "[non è nel manoscritto]"}


def with_warnings(text: str, citations: Iterable[Citation], language: str) -> str:
    """In the text's own language, or in `language` if it does not tell."""
    ends = [each["answer_end"] for each in citations if each["kind"] == "quotation" and not each["verified"]]
    if not ends:
        return text
    cuts = [0, *(mark.end() for end in ends if (mark := _CLOSING_MARK.match(text, end))), len(text)]
    warning = _NOT_THERE[guess_language(text, language)]
    return f" {warning}".join(text[start:end] for start, end in pairwise(cuts))
