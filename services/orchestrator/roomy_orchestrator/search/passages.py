"""Cutting a scene into the passages that are ranked, sent and cited."""

from math import ceil

MOST_WORDS = 250
# In UTF-8 bytes, so that a passage costs about the same number of tokens in any script.
_SIZE = 700
_BREAKS = (("\n",), (". ", "? ", "! ", ".” ", ".» ", "。", "！", "？"), ("; ", ": ", ", ", "，", "、"), (" ",))


def cut(text: str) -> list[tuple[int, int]]:
    """The offsets of passages of about equal length, which end with a paragraph if they can, else a sentence."""
    size = _SIZE * len(text) // max(1, len(text.encode()))
    spans = []
    start, last = 0, len(text.rstrip())
    while start < last:
        while text[start].isspace():
            start += 1
        end = _end(text, start, last, size)
        if text.count(" ", start, end) + text.count("\n", start, end) >= MOST_WORDS:
            end = _end(text, start, last, min(size, 2 * MOST_WORDS))
        spans.append((start, start + len(text[start:end].rstrip())))
        start = end
    return spans


def best_break(text: str, low: int, high: int) -> int:
    """The offset just after the strongest pause between the two, the later the better."""
    for marks in _BREAKS:
        found = max(text.rfind(mark, low, high) + len(mark) for mark in marks)
        if found > max(low, 3):
            return found
    return high


def _end(text: str, start: int, last: int, size: int) -> int:
    if last - start <= size:
        return last
    share = (last - start) // ceil((last - start) / size)
    return best_break(text, start + share * 2 // 3, start + min(size, share + size // 5))
