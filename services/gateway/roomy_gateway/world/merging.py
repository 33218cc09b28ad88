"""Saying that two entities, or two facts, are one."""

from typing import Any

from fastapi import APIRouter
from pydantic import Field

from roomy_core import world
from roomy_core.db import delete, select, update
from roomy_core.errors import Invalid
from roomy_core.tables.world import entities, facts
from roomy_gateway.deps import Caller
from roomy_gateway.schemas import Body
from roomy_gateway.world.checks import require
from roomy_gateway.world.entities import read_entity, renamed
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
    if entity_id in body.entity_ids:
        raise Invalid("merge_with_itself", "An entity cannot be merged into itself.")
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        kept = await tx.get(entities, entity_id, novel_id=novel_id)
        await require(tx, novel_id, entities, body.entity_ids)
        merged = entities.c.id.in_(body.entity_ids)
        others = await tx.all(select(entities).where(merged).order_by(entities.c.id))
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
        await tx.run(delete(entities).where(merged))
        return await read_entity(tx, novel_id, entity_id)


@router.post("/facts/{fact_id}/merge")
async def merge_facts(novel_id: str, fact_id: str, body: FactMerge, caller: Caller) -> Fact:
    """It takes their evidence if it has none. They stay on record as rejected, so that no rerun brings them back."""
    if fact_id in body.fact_ids:
        raise Invalid("merge_with_itself", "A fact cannot be merged into itself.")
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        kept = await tx.get(facts, fact_id, novel_id=novel_id)
        await require(tx, novel_id, facts, body.fact_ids)
        merged = facts.c.id.in_(body.fact_ids)
        quoted = await tx.first(select(facts).where(merged, facts.c.quote.is_not(None), ~facts.c.evidence_lost))
        values: dict[str, Any] = {"text": body.text or kept.text}
        if quoted and (kept.quote is None or kept.evidence_lost):
            values |= {"quote": quoted.quote, "scene_id": quoted.scene_id, "evidence_lost": False}
            if kept.follows_evidence:
                values["from_chapter_id"] = quoted.from_chapter_id
        await tx.run(update(facts).filter_by(id=fact_id).values(values))
        await tx.run(update(facts).where(merged).values(status="rejected"))
    return Fact.model_validate(kept._asdict() | values)
