"""Prose as a model reads and writes it: <i>, <b>, [^1] for a footnote, and a blank line between paragraphs."""

import re
from collections.abc import Sequence
from itertools import count

from roomy_core.editorial.diff import Gap, gaps, readable
from roomy_core.editorial.quotation import Marks, folded
from roomy_core.editorial.tokens import BOLD, BREAK, ITALIC, Token, assemble, split, text_of, trimmed
from roomy_core.text import clean

# What could close one of the prompt's tags, or pass for a model's control token. <<Vieni>> is neither.
_TAG_LIKE = re.compile(r"<(?=/|\||[a-zA-Z_]+>(?!>))")
_NOTE = re.compile(r"\[\^[0-9]{1,4}\]")
_MARKUP = re.compile(rf"(</?(?:i|b|em|strong)>|{_NOTE.pattern})")
_LOOKS = {"i": ITALIC, "em": ITALIC, "b": BOLD, "strong": BOLD}
_MARKDOWN = (("**", "b"), ("*", "i"), ("_", "i"))


def write(tokens: Sequence[Token]) -> str:
    numbers, marked = count(1), not _NOTE.search(text_of(tokens))
    lines = []
    for paragraph in assemble(tokens):
        line = ""
        for span in paragraph["spans"]:
            text = _TAG_LIKE.sub("‹", span["text"])
            text = f"<i>{text}</i>" if span.get("italic") else text
            text = f"<b>{text}</b>" if span.get("bold") else text
            line += f"[^{next(numbers)}]" if span.get("note") and marked else text
        lines.append(line)
    return "\n\n".join(filter(None, lines))


def without_markup(text: str) -> str:
    return _MARKUP.sub("", text)


def read(reply: str, source: Sequence[Token], marks: Marks) -> list[Token]:
    """A model's version of `source`, which may be empty, with the emphasis, footnotes and marks that it dropped."""
    original = text_of(source)
    text = re.sub(r"[^\S\n]*\n[^\S\n]*", "\n", clean(reply).strip())
    has_verse = any("\n" in token.text for token in source)
    text = re.sub("\n\n+" if has_verse else "\n+", BREAK, text)
    for sign, tag in _MARKDOWN:
        if sign[0] not in re.sub(r"(?m)^\W+$", "", original):
            mark, other = re.escape(sign), rf"[^\0{sign[0]}]"
            text = re.sub(rf"(?<![^\W_]){mark}(?=\S)({other}+)(?<=\S){mark}(?![^\W_])", rf"<{tag}>\1</{tag}>", text)
    notes = None if _NOTE.search(original) else dict(enumerate((token for token in source if token.note), 1))
    tokens = marks.adopted(_parse(text, notes, unescape="<" in original and "‹" not in original))
    start, end = trimmed(tokens, 0, len(tokens))
    return _restored(source, tokens[start:end]) if source and start < end else tokens[start:end]


def _parse(text: str, notes: dict[int, Token] | None, *, unescape: bool) -> list[Token]:
    tokens: list[Token] = []
    words, looks, look = "", "", 0
    for index, piece in enumerate(_MARKUP.split(text)):
        if index % 2 and piece[0] == "<":
            bit = _LOOKS[piece.strip("</>")]
            look = look & ~bit if piece[1] == "/" else look | bit
        elif index % 2 and notes is not None:
            if note := notes.pop(int(piece[2:-1]), None):
                tokens += [*split(words, looks), note]
                words = looks = ""
        else:
            words += piece.replace("‹", "<") if unescape else piece
            looks += str(look) * len(piece)
    return tokens + split(words, looks)


def _restored(old: Sequence[Token], new: Sequence[Token]) -> list[Token]:
    """Whatever the model left as it was is taken from the author's text."""
    was, now = folded(old), folded(new)
    found = gaps(was, now)
    trusted = _emphases(new) >= _emphases(old) > 0
    # A word that is paired by chance in the midst of new ones must not bring its emphasis along.
    by_chance = {at for gap in readable(found, was, now) for at in range(gap.c, gap.d)}
    emphatic = {token.text: token.look for token in old if token.look and len(token.text) > 2}
    for token in old:
        if not token.look:
            emphatic.pop(token.text, None)
    spare = [token for token in new if token.note]
    result: list[Token] = []
    i = k = 0
    for gap in (*found, Gap(len(old), len(old), len(new), len(new))):
        for at, own in enumerate(old[i : gap.a], k):
            look = new[at].look
            if look or (trusted and at in by_chance):
                own = own._replace(look=look if len(look) == len(own.text) else look[:1] * len(own.text))
            result.append(own)
        inherited = "" if trusted else _look(old, gap)
        for token in new[gap.c : gap.d]:
            if not (trusted or token.look or token.is_break):
                token = token._replace(look=inherited * len(token.text) or emphatic.get(token.text, ""))
            result.append(token)
        for token in old[gap.a : gap.b]:
            if token.note and token not in spare:
                result.insert(trimmed(result, 0, len(result))[1], token)
        i, k = gap.b, gap.d
    return result


def _look(old: Sequence[Token], gap: Gap) -> str:
    """The one look of all that the gap replaces or, if it only adds, of both its neighbours."""
    around = old[gap.a : gap.b] or (old[gap.a - 1 : gap.b + 1] if 0 < gap.a < len(old) else ())
    looks = {each for token in around if token.text and not token.is_break for each in token.look or "0"}
    return looks.pop() if len(looks) == 1 and looks != {"0"} else ""


def _emphases(tokens: Sequence[Token]) -> int:
    return sum("italic" in span or "bold" in span for paragraph in assemble(tokens) for span in paragraph["spans"])
