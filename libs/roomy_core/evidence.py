"""Finding where the World's quotations stand in the manuscript."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ahocorasick_rs import AhoCorasick
from sqlalchemy import bindparam

from roomy_core.db import Row, Tx, select
from roomy_core.quotes import Quotable, Quote
from roomy_core.tables.manuscript import scenes
from roomy_core.tables.world import facts

_QUOTED = select(
    facts,
    *(facts.c[name] for name in ("id", "quote", "scene_id", "evidence_lost", "from_chapter_id", "follows_evidence")),
).where(facts.c.novel_id == bindparam("novel"), facts.c.quote.is_not(None), facts.c.status != "rejected")
_SCENES = select(scenes, scenes.c.id, scenes.c.chapter_id, scenes.c.text).where(scenes.c.novel_id == bindparam("novel"))
_MANY_SCENES = 200


@dataclass(frozen=True)
class Evidence:
    """A quotation in the manuscript's own spelling, and where it stands."""

    quote: str
    scene_id: str
    chapter_id: str


async def locate(tx: Tx, novel_id: str, quotes: Collection[str], scene_id: str | None = None) -> dict[str, Evidence]:
    """Where each quotation stands in the novel, or in one scene, whatever its quotation marks and spacing."""
    if not quotes:
        return {}
    rows = await tx.all(_SCENES.where(scenes.c.id == scene_id) if scene_id else _SCENES, novel=novel_id)
    return await asyncio.to_thread(_find_loosely, rows, quotes)


async def follow(tx: Tx, novel_id: str, scene_ids: Collection[str]) -> tuple[list[dict[str, object]], list[str]]:
    """After an edit to these scenes: the changes that facts need, and the ids of those that just lost their evidence.

    The rest of the novel is read only when a quotation has just left its scene.
    """
    changed = set(scene_ids)
    few = len(changed) <= _MANY_SCENES
    query = _QUOTED.where(facts.c.scene_id.in_(changed) | facts.c.evidence_lost) if few else _QUOTED
    quoted = [fact for fact in await tx.all(query, novel=novel_id) if fact.evidence_lost or fact.scene_id in changed]
    if not quoted:
        return [], []
    rows = await tx.all(_SCENES.where(scenes.c.id.in_(changed)) if few else _SCENES, novel=novel_id)
    found = await asyncio.to_thread(_find_again, quoted, rows)
    if few and (left := [fact for fact in quoted if fact.id not in found and not fact.evidence_lost]):
        found |= await asyncio.to_thread(_find_again, left, await tx.all(_SCENES, novel=novel_id))
    changes = [change for fact in quoted if (change := _evidence_change(fact, found.get(fact.id)))]
    return changes, [fact.id for fact in quoted if fact.id not in found and not fact.evidence_lost]


def _evidence_change(fact: Row, found: Evidence | None) -> dict[str, object] | None:
    now = {
        "evidence_lost": found is None,
        "quote": found.quote if found else fact.quote,
        "scene_id": found.scene_id if found else fact.scene_id,
        "from_chapter_id": found.chapter_id if found and fact.follows_evidence else fact.from_chapter_id,
    }
    return {"fact": fact.id, **now} if any(getattr(fact, key) != value for key, value in now.items()) else None


def _find_again(quoted: Sequence[Row], rows: Sequence[Row]) -> dict[str, Evidence]:
    """By fact id. A quotation may be respelled in its own scene, and is followed elsewhere letter for letter."""
    by_scene = defaultdict(list)
    for fact in quoted:
        by_scene[fact.scene_id].append(fact)
    found: dict[str, Evidence] = {}
    for scene in rows:
        own = by_scene.get(scene.id, [])
        here = _find_loosely([scene], {fact.quote for fact in own})
        found |= {fact.id: here[fact.quote] for fact in own if fact.quote in here}
    elsewhere = _find_exactly(rows, {fact.quote for fact in quoted if fact.id not in found})
    return {fact.id: elsewhere[fact.quote] for fact in quoted if fact.quote in elsewhere} | found


def _find_exactly(rows: Sequence[Row], quotes: Collection[str]) -> dict[str, Evidence]:
    if not quotes:
        return {}
    automaton, found = AhoCorasick(list(quotes)), dict[str, Evidence]()
    for scene in rows:
        for quote in automaton.find_matches_as_strings(scene.text, overlapping=True):
            found.setdefault(quote, Evidence(quote, scene.id, scene.chapter_id))
    return found


def _find_loosely(rows: Sequence[Row], quotes: Collection[str]) -> dict[str, Evidence]:
    found = _find_exactly(rows, quotes)
    missing = {quote: Quote(quote) for quote in quotes if quote not in found}
    for scene in rows:
        if not missing:
            break
        text = Quotable(scene.text)
        for quote in list(missing):
            if span := text.find(missing[quote]):
                found[quote] = Evidence(scene.text[span[0] : span[1]], scene.id, scene.chapter_id)
                del missing[quote]
    return found
