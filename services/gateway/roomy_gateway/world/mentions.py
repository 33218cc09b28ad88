"""Who is named where. Counts are kept by scene, so a change recounts only the scenes that it affects."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from cachetools import LRUCache

from roomy_core.db import Row, select
from roomy_core.manuscript import OutlineChapter, read_outline
from roomy_core.names import NameMatcher
from roomy_core.tables.manuscript import novels, scenes
from roomy_core.tables.world import entities
from roomy_gateway.deps import Principal
from roomy_gateway.world.entities import BRIEF

_SCENES_AT_ONCE = 200

Bearers = tuple[str, ...]
# By scene: its revision, and how often each name occurs, under the entities that bear it.
Counts = dict[str, tuple[int, Counter[Bearers]]]


@dataclass
class _Earlier:
    """Counts from before some names changed. They still hold for a scene in which none of those names occurs."""

    counts: Counts
    changed: NameMatcher


@dataclass
class Cast:
    """A World's entities, all but the rejected, and how to find them in a text."""

    world_revision: int
    entities: dict[str, Row]
    matcher: NameMatcher
    counts: Counts = field(default_factory=dict)
    tally: "Tally | None" = None
    counting: asyncio.Lock = field(default_factory=asyncio.Lock)
    earlier: _Earlier | None = None


@dataclass
class Tally:
    """Mentions by index in `chapters`. A name that several entities bear is `shared`, and credited to none."""

    revision: int
    chapters: list[OutlineChapter]
    certain: dict[str, Counter[int]] = field(default_factory=dict)
    shared: dict[str, list[Counter[int]]] = field(default_factory=dict)
    totals: Counter[str] = field(default_factory=Counter)


_casts: LRUCache[tuple[str, str], Cast] = LRUCache(60_000, getsizeof=lambda cast: len(cast.entities) + 3000)


async def read_cast(caller: Principal, novel_id: str) -> Cast:
    key = (caller.workspace_id, novel_id)
    async with caller.read() as tx:
        revision = (await tx.get(novels, novel_id, novels.c.world_revision)).world_revision
        if (old := _casts.get(key)) and old.world_revision == revision:
            return old
        rows = await tx.all(
            select(entities, *BRIEF).where(entities.c.novel_id == novel_id, entities.c.status != "rejected")
        )
    by_id = {row.id: row for row in rows}
    names, old_names = _names(by_id), _names(old.entities) if old else {}
    if old and names == old_names:
        cast = Cast(revision, by_id, old.matcher, old.counts, old.tally, old.counting, old.earlier)
    else:
        cast = Cast(revision, by_id, await asyncio.to_thread(NameMatcher, names))
        if old and old.counts:
            cast.earlier = _Earlier(dict(old.counts), await asyncio.to_thread(_changed, old_names, names))
    _casts[key] = cast
    return cast


async def tally_mentions(caller: Principal, novel_id: str, cast: Cast) -> Tally:
    async with cast.counting:
        async with caller.read() as tx:
            revision = (await tx.get(novels, novel_id, novels.c.revision)).revision
            if cast.tally and cast.tally.revision == revision:
                return cast.tally
            chapters = [chapter for chapter in await read_outline(tx, novel_id) if chapter.kind != "matter"]
        current = {scene.id: scene.revision for chapter in chapters for scene in chapter.scenes}
        for stale in [scene_id for scene_id, (counted, _) in cast.counts.items() if current.get(scene_id) != counted]:
            del cast.counts[stale]
        missing = [scene_id for scene_id in current if scene_id not in cast.counts] if cast.entities else []
        for at in range(0, len(missing), _SCENES_AT_ONCE):
            wanted = scenes.c.id.in_(missing[at : at + _SCENES_AT_ONCE])
            async with caller.read() as tx:
                rows = await tx.all(select(scenes, *scenes.c["id", "revision", "text"]).where(wanted))
            cast.counts.update(await asyncio.to_thread(_count, cast, rows))
        cast.earlier = None
        cast.tally = await asyncio.to_thread(_add_up, Tally(revision, chapters), cast)
        return cast.tally


def _names(by_id: dict[str, Row]) -> dict[str, list[str]]:
    return {entity_id: [row.name, *row.aliases] for entity_id, row in by_id.items()}


def _changed(old: dict[str, list[str]], new: dict[str, list[str]]) -> NameMatcher:
    ids = (each for each in old.keys() | new.keys() if old.get(each) != new.get(each))
    return NameMatcher({each: [*old.get(each, ()), *new.get(each, ())] for each in ids})


def _count(cast: Cast, rows: Sequence[Row]) -> Counts:
    counts, earlier = Counts(), cast.earlier
    for scene_id, revision, text in rows:
        if (
            earlier
            and (kept := earlier.counts.get(scene_id))
            and kept[0] == revision
            and not earlier.changed.may_be_in(text)
        ):
            counts[scene_id] = kept
        else:
            counts[scene_id] = revision, Counter(found.entity_ids for found in cast.matcher.in_prose(text))
    return counts


def _add_up(tally: Tally, cast: Cast) -> Tally:
    by_bearers: defaultdict[Bearers, Counter[int]] = defaultdict(Counter)
    for index, chapter in enumerate(tally.chapters):
        for scene in chapter.scenes:
            for bearers, count in cast.counts[scene.id][1].items() if scene.id in cast.counts else ():
                by_bearers[bearers][index] += count
    for bearers, counts in by_bearers.items():
        if len(bearers) == 1:
            tally.certain[bearers[0]], tally.totals[bearers[0]] = counts, counts.total()
        else:
            for entity_id in bearers:
                tally.shared.setdefault(entity_id, []).append(counts)
    return tally
