"""What a request may point at: only chapters, scenes, entities and facts of the same novel."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import sqlalchemy as sa

from roomy_core.db import Tx, select
from roomy_core.errors import Invalid, NotFound
from roomy_core.evidence import Evidence, locate
from roomy_core.tables.manuscript import chapters, scenes
from roomy_core.tables.world import entities
from roomy_core.world import NewFact
from roomy_gateway.deps import Principal
from roomy_gateway.shapes import Body
from roomy_gateway.world.history import read_history, would_loop
from roomy_gateway.world.shapes import FactChange, FactDraft, one_line

_Quoting = TypeVar("_Quoting", FactDraft, FactChange)


def sent(change: Body, *clearable: str) -> dict[str, Any]:
    """The fields that a PATCH sets. `null` leaves a field alone unless it is `clearable`."""
    values = change.model_dump(exclude_unset=True)
    return {key: value for key, value in values.items() if value is not None or key in clearable}


async def require(tx: Tx, novel_id: str, table: sa.Table, ids: Iterable[str | None]) -> None:
    if wanted := {each for each in ids if each}:
        query = select(table, sa.func.count()).where(table.c.novel_id == novel_id, table.c.id.in_(wanted))
        if await tx.scalar(query) != len(wanted):
            raise NotFound.of(table.info["noun"])


async def tied_names(tx: Tx, novel_id: str, known_from: Mapping[str, str], names: Sequence[str]) -> dict[str, str]:
    tied = {one_line(name): chapter_id for name, chapter_id in known_from.items()}
    if not tied.keys() <= set(names):
        raise Invalid("unknown_name", "Only the entity's own name and aliases can be tied to a chapter.")
    await require(tx, novel_id, chapters, tied.values())
    return tied


async def place_quotes(caller: Principal, novel_id: str, bodies: Sequence[_Quoting]) -> list[_Quoting]:
    """Fills in each quotation's scene, if it is found. Searching a whole novel is too slow for a write transaction."""
    if not (quotes := {body.quote for body in bodies if body.quote and not body.scene_id}):
        return list(bodies)
    async with caller.read() as tx:
        found = await locate(tx, novel_id, quotes)
    scene_of = {quote: evidence.scene_id for quote, evidence in found.items()}
    return [body.model_copy(update={"scene_id": body.scene_id or scene_of.get(body.quote or "")}) for body in bodies]


async def evidence_for(tx: Tx, novel_id: str, quote: str, scene_id: str | None) -> Evidence:
    """`scene_id` comes from `place_quotes`. The scene is read again, since it may have changed."""
    await require(tx, novel_id, scenes, [scene_id])
    if evidence := scene_id and (await locate(tx, novel_id, [quote], scene_id)).get(quote):
        return evidence
    raise Invalid("quote_not_found", "This quotation is not in the manuscript. Copy it as it stands, or leave it out.")


def refuse_self_relation(entity_id: str, related_entity_id: str | None) -> None:
    if entity_id == related_entity_id:
        raise Invalid("relation_to_itself", "A relation joins two different entities.")


async def check_supersedes(tx: Tx, entity_id: str, fact_id: str, supersedes_id: str | None) -> None:
    if supersedes_id is None:
        return
    earlier = await read_history(tx, entity_id)
    if supersedes_id not in earlier:
        raise Invalid("cannot_supersede", "A fact can replace only another fact about the same entity.")
    if would_loop(fact_id, supersedes_id, earlier):
        raise Invalid("cannot_supersede", "A fact cannot replace itself, or a fact that has replaced it.")


async def checked_facts(tx: Tx, novel_id: str, entity_id: str, drafts: Sequence[FactDraft]) -> list[NewFact]:
    await require(tx, novel_id, chapters, (draft.from_chapter_id for draft in drafts))
    await require(tx, novel_id, entities, (draft.related_entity_id for draft in drafts))
    new = []
    for draft in drafts:
        fact = NewFact(entity_id=entity_id, **draft.model_dump(exclude={"quote", "scene_id"}))
        refuse_self_relation(entity_id, fact.related_entity_id)
        await check_supersedes(tx, entity_id, fact.id, fact.supersedes_id)
        if draft.quote:
            evidence = await evidence_for(tx, novel_id, draft.quote, draft.scene_id)
            fact.quote, fact.scene_id = evidence.quote, evidence.scene_id
            if fact.from_chapter_id is None:
                fact.from_chapter_id, fact.follows_evidence = evidence.chapter_id, True
        new.append(fact)
    return new
