"""A short account of how one text differs from another, for an author to read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rapidfuzz.distance import Indel

_TOKEN = re.compile(r"\w+|\s+|.")
_CONTEXT = 60
_EXCERPT = 600
# Aligning takes time and memory in proportion to the product of the lengths.
_MOST_PAIRS = 200_000_000
# Changes closer than this read better as one.
_GAP_TOKENS = 3


@dataclass(frozen=True)
class Difference:
    before: str
    removed: str
    added: str
    after: str


def differences(old: str, new: str, limit: int) -> list[Difference]:
    """The first `limit` differences. Long ones are abridged."""
    return list(islice(_differences(old.split("\n\n"), new.split("\n\n")), limit))


def _differences(old: list[str], new: list[str]) -> Iterator[Difference]:
    for a, b, c, d in _unequal(old, new, 0):
        was, now = _TOKEN.findall("\n".join(old[a:b])), _TOKEN.findall("\n".join(new[c:d]))
        runs = _unequal(was, now, _GAP_TOKENS)
        for index, (i, j, k, m) in enumerate(runs):
            start = runs[index - 1][1] if index else 0
            end = runs[index + 1][0] if index + 1 < len(runs) else len(was)
            before, after = "".join(was[start:i]).rpartition("\n")[2], "".join(was[j:end]).partition("\n")[0]
            yield Difference(
                "…" + before[-_CONTEXT:].split(" ", 1)[-1] if len(before) > _CONTEXT else before,
                _abridged("".join(was[i:j])),
                _abridged("".join(now[k:m])),
                after[:_CONTEXT].rsplit(" ", 1)[0] + "…" if len(after) > _CONTEXT else after,
            )


def _unequal(old: Sequence[str], new: Sequence[str], gap: int) -> list[tuple[int, int, int, int]]:
    if len(old) * len(new) > _MOST_PAIRS:
        return [] if old == new else [(0, len(old), 0, len(new))]
    runs: list[tuple[int, int, int, int]] = []
    for step in Indel.opcodes(old, new):
        if step.tag == "equal":
            continue
        if runs and step.src_start - runs[-1][1] <= gap:
            runs[-1] = (runs[-1][0], step.src_end, runs[-1][2], step.dest_end)
        else:
            runs.append((step.src_start, step.src_end, step.dest_start, step.dest_end))
    return runs


def _abridged(text: str) -> str:
    return text if len(text) <= _EXCERPT else f"{text[: _EXCERPT // 2]} […] {text[-_EXCERPT // 2 :]}"
