"""Taking away what a model says around the text that it was asked for."""

import re

_WRAPPER = re.compile(r"<think>.*?</think>|</?(?:text|testo|chapter|capitolo)>|^```\w*$", re.DOTALL | re.MULTILINE)
_ABOUT_THE_TEXT = (
    r"\b(?:text|version|passage|summary|analysis|rewrit\w+|revis\w+|correct\w+|shorten\w+|draft|chapter|part|scene"
    r"|testo|versione|brano|riassunto|analisi|riscri\w+|corrett\w+|accorciat\w+|bozza|capitolo|parte|scena)\b"
)
_ASSENT = r"(?:(?:sure|certainly|of course|okay|certo|certamente|va bene)\W+)?"
_PREAMBLE = re.compile(
    rf"{_ASSENT}(?:here(?: is|['’]s| are)|below is|ecco|di seguito)\b[^\n:]{{0,60}}{_ABOUT_THE_TEXT}[^\n:]{{0,160}}"
    r"(?::\s*|[.!]?\n)"
    rf"|[#* ]*(?:\w+ ){{0,2}}{_ABOUT_THE_TEXT}(?: \w+){{0,3}}\**:\**\s*?\n"
    r"|(?:---+|(?:sure|certainly|certo|certamente)!)\n",
    re.IGNORECASE,
)
_TITLE = re.compile(
    r"(?:#+ [^\n]*|\**(?:chapter|capitolo|parte?) \w+(?: (?:of|di) \d+)?(?:[:.] [^\n]{0,80})?\**)\n", re.IGNORECASE
)
_AFTERWORD = re.compile(
    r"\n\s*(?:---+\s*)?[(*#\s]*(?:(?:notes?|nota|explanation|spiegazione|(?P<surely>changes(?: made)?"
    r"|corrections(?: made)?|modifiche(?: \w+)?|correzioni(?: \w+)?|word count))\**:"
    r"|(?:I(?: have|['’]ve)? (?:corrected|shortened|rewritten|rewrote)|ho (?:corretto|accorciato|riscritto))"
    rf"[^\n]{{0,30}}{_ABOUT_THE_TEXT}|this (?:\w+ )?version (?:keeps|maintains|retains|preserves)"
    r"|questa versione (?:mantiene|conserva)|let me know if you|fammi sapere se)",
    re.IGNORECASE,
)
_LATER_PROSE = re.compile(r"\n[ \t]*(?![-*•] |\d+[.)] )\S")
_QUOTED_WHOLE = re.compile(r'["“]([^"“”]+)["”]')


def strip_chatter(reply: str, source: str = "", *, prose: bool = True) -> str:
    """Nothing goes that has its like in the `source`. Only `prose` loses a heading or a closing note."""
    text, source = _WRAPPER.sub("", reply).strip(), source.strip()
    for pattern in (_PREAMBLE, _PREAMBLE, _TITLE) if prose else (_PREAMBLE,):
        if (found := pattern.match(text)) and not pattern.match(source):
            text = text[found.end() :].lstrip()
    if prose and not _AFTERWORD.search(f"\n{source}"):
        text = _without_afterwords(text)
    if source[:1].isalnum() and source[-1] not in "\"”»’'>" and (found := _QUOTED_WHOLE.fullmatch(text)):
        return found[1]
    return text


def _without_afterwords(text: str) -> str:
    """A character too may say "Let me know if you can", so most such lines go only if no prose follows them."""
    for found in reversed(list(_AFTERWORD.finditer(text))):
        if found["surely"] or not _LATER_PROSE.search(text, found.end()):
            text = text[: found.start()].rstrip()
    return text
