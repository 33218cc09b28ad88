"""Saying that two entities, or two facts, are one."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from fastapi import APIRouter
from pydantic import Field

from roomy_core import world
from roomy_core.db import Row, Tx, delete, select, update
from roomy_core.errors import Invalid
from roomy_core.tables.world import entities, facts
from roomy_gateway.deps import Caller
from roomy_gateway.shapes import Body
from roomy_gateway.world.checks import require
from roomy_gateway.world.deciding import approve, reject
from roomy_gateway.world.entities import read_entity, renamed
from roomy_gateway.world.facts import new_evidence
from roomy_gateway.world.history import read_history, would_loop
from roomy_gateway.world.shapes import Entity, Fact, FactText, Ref

router = APIRouter()


class EntityMerge(Body):
    entity_ids: list[Ref] = Field(min_length=1, max_length=100)


class FactMerge(Body):
    fact_ids: list[Ref] = Field(min_length=1, max_length=100)
    text: FactText | None = Field(None, description="A wording that covers them all")


@router.post("/entities/{entity_id}/merge")
async def merge_entities(novel_id: str, entity_id: str, body: EntityMerge, caller: Caller) -> Entity:
    """The others' names become its aliases, and their facts its facts, each with the status that it had."""
    async with caller.write() as tx:
        kept, others = await _begin(tx, novel_id, entities, entity_id, body.entity_ids)
        own = {kept.name, *kept.aliases}
        values = renamed(kept, kept.name, [*kept.aliases, *(n for o in others for n in (o.name, *o.aliases))])
        for other in others:
            values["known_from"] |= {name: tie for name, tie in other.known_from.items() if name not in own}
            values["former_names"] += other.former_names
            if other.status == "canon":
                values["status"] = "canon"
        values["importance"] = next((each.importance for each in (kept, *others) if each.importance), None)
        await tx.run(update(entities).filter_by(id=entity_id).values(values))
        for end in (facts.c.entity_id, facts.c.related_entity_id):
            await tx.run(update(facts).where(end.in_(body.entity_ids)).values({end: entity_id}))
        to_itself = update(facts).filter_by(entity_id=entity_id, related_entity_id=entity_id)
        await tx.run(to_itself.values(related_entity_id=None))
        await tx.run(delete(entities).where(entities.c.id.in_(body.entity_ids)))
        return await read_entity(tx, novel_id, entity_id)


@router.post("/facts/{fact_id}/merge")
async def merge_facts(novel_id: str, fact_id: str, body: FactMerge, caller: Caller) -> Fact:
    """It takes their evidence if it has none, and the place of those that are canon.

    They stay on record as rejected, so that no rerun brings them back.
    """
    async with caller.write() as tx:
        kept, others = await _begin(tx, novel_id, facts, fact_id, body.fact_ids)
        canon = [each for each in others if each.status == "canon"]
        values: dict[str, Any] = {"text": body.text or kept.text, "pinned": any(each.pinned for each in (kept, *canon))}
        quoted = [each for each in others if each.quote and not each.evidence_lost and each.status != "rejected"]
        if quoted and (kept.quote is None or kept.evidence_lost):
            values |= await new_evidence(tx, kept, quoted[0].quote, quoted[0].scene_id)
        await tx.run(update(facts).filter_by(id=fact_id).values(values))
        await reject(tx, fact_ids=body.fact_ids)
        if canon:
            await approve(tx, fact_ids=[fact_id])
            await _take_over_history(tx, kept, {each.id for each in canon})
        return Fact.model_validate(await tx.get(facts, fact_id))


async def _begin(tx: Tx, novel_id: str, table: sa.Table, kept_id: str, ids: list[str]) -> tuple[Row, Sequence[Row]]:
    if kept_id in ids:
        raise Invalid("merge_with_itself", f"This {table.info['noun']} cannot be merged into itself.")
    await world.touch(tx, novel_id)
    kept = await tx.get(table, kept_id, novel_id=novel_id)
    await require(tx, novel_id, table, ids)
    return kept, await tx.all(select(table).where(table.c.id.in_(ids)).order_by(table.c.id))


async def _take_over_history(tx: Tx, kept: Row, gone: set[str]) -> None:
    """What replaced them now replaces the kept fact, and it replaces what they did."""
    earlier = await read_history(tx, kept.entity_id)
    links = [(later, kept.id) for later, old in earlier.items() if old in gone]
    if kept.supersedes_id is None or kept.supersedes_id in gone:
        links += [(kept.id, old) for later, old in earlier.items() if later in gone and old]
    for later, old in links:
        if gone.isdisjoint((later, old)) and not would_loop(later, old, earlier):
            earlier[later] = old
            await tx.run(update(facts).filter_by(id=later).values(supersedes_id=old))
