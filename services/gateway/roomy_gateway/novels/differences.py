"""A short account of how one text differs from another, for an author to read."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from roomy_core.editorial.diff import gaps, readable, unequal
from roomy_core.editorial.tokens import split, text_of

_CONTEXT = 60
_EXCERPT = 600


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
    # Only paragraphs that differ are cut into words, since a new draft brings a whole book here.
    for a, b, c, d in unequal(old, new):
        was, now = split("\n".join(old[a:b])), split("\n".join(new[c:d]))
        runs = readable(gaps(was, now), was, now)
        for index, (i, j, k, m) in enumerate(runs):
            start = runs[index - 1].b if index else 0
            end = runs[index + 1].a if index + 1 < len(runs) else len(was)
            before, after = text_of(was[start:i]).rpartition("\n")[2], text_of(was[j:end]).partition("\n")[0]
            yield Difference(
                "…" + before[-_CONTEXT:].split(" ", 1)[-1] if len(before) > _CONTEXT else before,
                _abridged(text_of(was[i:j])),
                _abridged(text_of(now[k:m])),
                after[:_CONTEXT].rsplit(" ", 1)[0] + "…" if len(after) > _CONTEXT else after,
            )


def _abridged(text: str) -> str:
    return text if len(text) <= _EXCERPT else f"{text[: _EXCERPT // 2]} […] {text[-_EXCERPT // 2 :]}"
