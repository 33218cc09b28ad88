"""Ranking passages. A story names its subject once and then says "she", so what surrounds a passage counts too.

A score adds up BM25 at four scales (the passage, its surroundings, its episode, its chapter) and two measures of how
close together the question's words stand. docs/search.md says how the weights were chosen.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from roomy_orchestrator.search.index import Index, Numbers, Postings
from roomy_orchestrator.search.query import Query

Scores = NDArray[np.float32]

_OWN, _SURROUNDINGS, _EPISODE, _CHAPTER, _PAIRS, _NEARNESS = 0.1, 0.5, 0.6, 0.4, 0.17, 0.22
# The name that a story repeats is rare in the novel and tells little inside its chapter, so rarity is tempered.
_BASE_WEIGHT = 1.5
# Names say in which stretch of the story to look. The other words say where in it.
_NAME_UP_CLOSE = 0.3
# A word counts for the passages around its own, and for longer in those that follow. numpy convolves up to eleven
# weights several times faster than more.
_BEFORE, _AFTER = 4, 6
_FADING = np.array([0.5**-at if at < 0 else 0.65**at for at in range(-_BEFORE, _AFTER + 1)], np.float32)
_EPISODE_REACH = 30  # passages on each side
_HALF_AS_NEAR = 8  # terms apart
_MOST_TERMS = 24
_CANDIDATES = 60


def rank(index: Index, query: Query, chapters: int, limit: int, within: Sequence[range] | None = None) -> list[int]:
    """The best passages of the first so many chapters. Later chapters are not even counted."""
    passages, count = index.passages, int(index.first_passage[chapters])
    found = _occurrences(passages, query, count)
    if not found:
        return []
    weights = np.array([query.terms[term] for term in found], np.float32)
    counts = np.array([passages.counts(at, count) for at in found.values()], np.float32)
    lengths = passages.lengths[:count].astype(np.float32)
    rarity = weights * (_rarity(counts) + _BASE_WEIGHT)

    scores = _SURROUNDINGS * _bm25(np.array([_spread(row) for row in counts]), _spread(lengths), rarity, k=0.6)
    rarity[[term in query.names for term in found]] *= _NAME_UP_CLOSE
    own = _bm25(counts, lengths, rarity)
    scores += _OWN * own
    nearby = _episodes(counts)
    scores += _EPISODE * _bm25(nearby, _episodes(lengths[None])[0], weights * _rarity(nearby))
    scores += _CHAPTER * _chapter_scores(index, found, weights, chapters)[index.chapter_of[:count]]
    rarity_of = dict(zip(found, rarity, strict=True))
    for first, second in sorted(query.pairs):
        if first in found and second in found:
            holding = passages.text_at[passages.followed_by(found[first], second)]
            scores[holding] += _PAIRS * (rarity_of[first] + rarity_of[second])

    eligible = np.flatnonzero(own if within is None else own * _mask(within, count))
    best = _top(eligible, scores, max(limit, _CANDIDATES))
    scores += _NEARNESS * _nearness(passages, found, rarity, best, count)
    return list(_top(best, scores, limit).tolist())


def earliest(index: Index, query: Query, chapters: int, limit: int) -> list[int]:
    """The first passages that hold the query's rarest term: where a character is introduced."""
    found = _occurrences(index.passages, query, int(index.first_passage[chapters]))
    holding = index.passages.text_at[next(iter(found.values()))[:200]].tolist() if found else []
    return list(dict.fromkeys(holding))[:limit]


def _occurrences(passages: Postings, query: Query, count: int) -> dict[int, Numbers]:
    """The question's own terms first, and the rarest first."""
    found = {}
    for term in query.terms:
        at = passages.positions(term, count)
        if term in query.aliases:
            at = np.unique(np.concatenate([at, *(passages.phrase(alias, count) for alias in query.aliases[term])]))
        if len(at):
            found[term] = at
    order = sorted(found, key=lambda term: (-query.terms[term], len(found[term])))
    return {term: found[term] for term in order[:_MOST_TERMS]}


def _rarity(counts: Scores) -> Scores:
    holding = np.array([np.count_nonzero(row > 0) for row in counts])
    return np.asarray(np.log1p((counts.shape[1] - holding + 0.5) / (holding + 0.5)), np.float32)


def _bm25(counts: Scores, lengths: Scores, rarity: Scores, k: float = 1.2) -> Scores:
    """`counts` has a row per term and a column per text."""
    damping = k * (0.25 + 0.75 * lengths / lengths.mean())
    return np.asarray(np.einsum("t,tp->p", rarity * (k + 1), counts / (counts + damping)), np.float32)


def _spread(counts: Scores) -> Scores:
    return np.convolve(counts, _FADING)[_BEFORE:-_AFTER]


def _episodes(counts: Scores) -> Scores:
    """Each row's sums over a sliding window."""
    width = 2 * _EPISODE_REACH + 1
    running = np.zeros((len(counts), counts.shape[1] + width), np.float32)
    running[:, _EPISODE_REACH + 1 : -_EPISODE_REACH] = counts
    np.cumsum(running, axis=1, out=running)
    return running[:, width:] - running[:, :-width]


def _chapter_scores(index: Index, found: Mapping[int, Numbers], weights: Scores, chapters: int) -> Scores:
    bounds = index.passages.starts[index.first_passage[: chapters + 1]]
    counts = np.diff(np.array([at.searchsorted(bounds) for at in found.values()])).astype(np.float32)
    counts += [index.headings.counts(index.headings.positions(term, chapters), chapters) for term in found]
    return _bm25(counts, index.chapter_lengths[:chapters].astype(np.float32), weights * _rarity(counts))


def _nearness(
    passages: Postings, found: Mapping[int, Numbers], rarity: Scores, candidates: NDArray[np.intp], count: int
) -> Scores:
    """For each candidate, how much of the question stands around its best word."""
    wanted = np.zeros(count, bool)
    wanted[candidates] = True
    anchors = np.concatenate(list(found.values()))
    anchors = anchors[wanted[passages.text_at[anchors]]]
    around = np.zeros(len(anchors), np.float32)
    for at, weight in zip(found.values(), rarity, strict=True):
        after = at.searchsorted(anchors)
        distance = np.minimum(
            abs(at.take(after, mode="clip") - anchors), abs(at.take(after - 1, mode="clip") - anchors)
        )
        around += weight / (1 + distance / _HALF_AS_NEAR)
    best = np.zeros(count, np.float32)
    np.maximum.at(best, passages.text_at[anchors], around)
    return best


def _mask(ranges: Sequence[range], count: int) -> NDArray[np.bool_]:
    mask = np.zeros(count, bool)
    for each in ranges:
        mask[each.start : each.stop] = True
    return mask


def _top(numbers: NDArray[np.intp], scores: Scores, limit: int) -> NDArray[np.intp]:
    if len(numbers) > limit:
        numbers = np.sort(numbers[np.argpartition(-scores[numbers], limit)[:limit]])
    return numbers[np.argsort(-scores[numbers], kind="stable")]
