"""The work at a glance."""

import asyncio
import heapq
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, get_args

from cachetools import TTLCache
from fastapi import APIRouter, Query
from pydantic import Field

from roomy_core.db import Row, select
from roomy_core.errors import NotFound
from roomy_core.tables.world import facts
from roomy_core.world import is_written_canon
from roomy_gateway.deps import Caller
from roomy_gateway.shapes import Reply
from roomy_gateway.world.mentions import Cast, Tally, read_cast, tally_mentions
from roomy_gateway.world.shapes import EntityKind, EntityName, EntityStatus

router = APIRouter()

_RANKS = {"major": 0, "intermediate": 1, None: 2, "minor": 3}


class ChapterLabel(Reply):
    id: str
    number: int | None
    title: str


class Presence(EntityName):
    status: EntityStatus
    mentions: int
    by_chapter: list[int] = Field(description="One count for each of `chapters`")
    shared_by_chapter: list[int] = Field(description="Uses of a name that others bear too; empty if there are none")


class Shelf(Reply):
    kind: EntityKind
    count: int
    leading: list[Presence] = Field(description="The most mentioned")


class Relation(Reply):
    entity_id: str
    related_entity_id: str
    text: str
    canon: bool = Field(description="False for a proposal or a plan")


class Dashboard(Reply):
    chapters: list[ChapterLabel]
    shelves: list[Shelf]
    related: list[EntityName] = Field(description="The entities with most relations")
    relations: list[Relation] = Field(description="Those that hold now among `related`, one for each pair")


class Appearances(Reply):
    chapters: list[ChapterLabel]
    presence: Presence


_recent: TTLCache[tuple[str, str, int, int, int], Dashboard] = TTLCache(maxsize=16, ttl=600)


@router.get("/dashboard")
async def get_dashboard(novel_id: str, caller: Caller, limit: Annotated[int, Query(ge=1, le=100)] = 20) -> Dashboard:
    """`limit` bounds the entities shown for each kind, and those in the relations graph."""
    cast = await read_cast(caller, novel_id)
    tally = await tally_mentions(caller, novel_id, cast)
    key = (caller.workspace_id, novel_id, tally.revision, cast.world_revision, limit)
    if (dashboard := _recent.get(key)) is None:
        ties = facts.c["id", "entity_id", "related_entity_id", "text", "status", "planned", "supersedes_id"]
        async with caller.read() as tx:
            linked = await tx.all(
                select(facts, *ties)
                .where(facts.c.novel_id == novel_id, facts.c.status != "rejected")
                .where(facts.c.related_entity_id.is_not(None) | facts.c.supersedes_id.is_not(None))
            )
        dashboard = _recent[key] = await asyncio.to_thread(_dashboard, linked, cast, tally, limit)
    return dashboard


@router.get("/entities/{entity_id}/appearances")
async def get_appearances(novel_id: str, entity_id: str, caller: Caller) -> Appearances:
    cast = await read_cast(caller, novel_id)
    if entity_id not in cast.entities:
        raise NotFound.of("entity")
    tally = await tally_mentions(caller, novel_id, cast)
    chapters = [ChapterLabel.model_validate(chapter) for chapter in tally.chapters]
    return Appearances(chapters=chapters, presence=_presence(cast.entities[entity_id], tally))


def _dashboard(linked: Sequence[Row], cast: Cast, tally: Tally, limit: int) -> Dashboard:
    related, relations = _graph(linked, cast, tally, limit)
    by_kind: dict[EntityKind, list[Row]] = {kind: [] for kind in get_args(EntityKind)}
    for entity in cast.entities.values():
        by_kind[entity.kind].append(entity)
    return Dashboard(
        chapters=[ChapterLabel.model_validate(chapter) for chapter in tally.chapters],
        shelves=[_shelf(kind, members, tally, limit) for kind, members in by_kind.items()],
        related=related,
        relations=relations,
    )


def _shelf(kind: EntityKind, members: Sequence[Row], tally: Tally, limit: int) -> Shelf:
    leading = heapq.nsmallest(
        limit, members, key=lambda each: (-tally.totals[each.id], _RANKS[each.importance], each.id)
    )
    return Shelf(kind=kind, count=len(members), leading=[_presence(entity, tally) for entity in leading])


def _presence(entity: Row, tally: Tally) -> Presence:
    shared: Counter[int] = Counter()
    for counts in tally.shared.get(entity.id, ()):
        shared.update(counts)
    return Presence(
        **entity._asdict(),
        mentions=tally.totals[entity.id],
        by_chapter=_dense(tally.certain.get(entity.id, Counter()), len(tally.chapters)),
        shared_by_chapter=_dense(shared, len(tally.chapters)) if shared else [],
    )


def _dense(counts: Counter[int], length: int) -> list[int]:
    row = [0] * length
    for index, count in counts.items():
        row[index] = count
    return row


def _graph(linked: Sequence[Row], cast: Cast, tally: Tally, limit: int) -> tuple[list[EntityName], list[Relation]]:
    replaced = {fact.supersedes_id for fact in linked if is_written_canon(fact)}
    # The last one stored for a pair wins: canon over proposals, then the newest.
    pairs = {
        ends: fact
        for fact in sorted(linked, key=lambda fact: (is_written_canon(fact), fact.id))
        if fact.id not in replaced
        and cast.entities.keys() >= (ends := frozenset((fact.entity_id, fact.related_entity_id)))
    }
    degrees = Counter(end for pair in pairs for end in pair)
    shown = heapq.nsmallest(limit, degrees, key=lambda each: (-degrees[each], -tally.totals[each], each))
    among = set(shown)
    return (
        [EntityName.model_validate(cast.entities[entity_id]) for entity_id in shown],
        [Relation(**fact._asdict(), canon=is_written_canon(fact)) for pair, fact in pairs.items() if pair <= among],
    )
