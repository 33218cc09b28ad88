"""Cutting a text into pieces that a model can take."""

from collections.abc import Sequence

from roomy_core.editorial.tokens import SENTENCE_ENDS, Token


def piece_end(tokens: Sequence[Token], start: int, end: int, size: int) -> int:
    """Where a piece of at most `size` model tokens ends: with a paragraph if it can, else a sentence, else a word."""
    room, limit = 3 * size, start
    while limit < end and (room := room - len(tokens[limit].text.encode()) - bool(tokens[limit].look)) >= 0:
        limit += 1
    if limit == end:
        return end
    places = range(limit, start + (limit - start) // 3, -1)
    pauses = (
        (at for at in places if tokens[at].is_break),
        (at for at in places if tokens[at].is_blank and _ends_sentence(tokens, at)),
        (at for at in places if tokens[at].is_blank or tokens[at - 1].text in SENTENCE_ENDS),
    )
    return next((at for kind in pauses for at in kind), max(limit, start + 1))


def _ends_sentence(tokens: Sequence[Token], at: int) -> bool:
    stopped = any(token.text in SENTENCE_ENDS for token in tokens[max(0, at - 2) : at] if not token.text.isalnum())
    return (
        stopped and not tokens[at - 1].text.isalnum() and not "".join(t.text for t in tokens[at + 1 : at + 2]).islower()
    )
