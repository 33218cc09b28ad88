"""What is true of an entity, with its evidence and its place in the story."""

from typing import Any

from fastapi import APIRouter

from roomy_core import world
from roomy_core.db import Row, Tx, delete, select, update
from roomy_core.errors import NotFound
from roomy_core.tables.manuscript import chapters, scenes
from roomy_core.tables.world import entities, facts
from roomy_gateway.deps import Caller
from roomy_gateway.world import checks
from roomy_gateway.world.deciding import approve
from roomy_gateway.world.shapes import EvidencePlace, Fact, FactChange, FactDraft

router = APIRouter()


@router.post("/entities/{entity_id}/facts", status_code=201)
async def create_fact(novel_id: str, entity_id: str, body: FactDraft, caller: Caller) -> Fact:
    drafts = await checks.place_quotes(caller, novel_id, [body])
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        await checks.require(tx, novel_id, entities, [entity_id])
        new = await checks.checked_facts(tx, novel_id, entity_id, drafts)
        await world.add_entities(tx, novel_id, [], new)
    return Fact.model_validate(new[0])


@router.patch("/facts/{fact_id}")
async def update_fact(novel_id: str, fact_id: str, body: FactChange, caller: Caller) -> Fact:
    """Making a fact canon also accepts the proposed entities that it is about."""
    [body] = await checks.place_quotes(caller, novel_id, [body])
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        old = await tx.get(facts, fact_id, novel_id=novel_id)
        if values := await _checked_change(tx, old, body):
            await tx.run(update(facts).filter_by(id=fact_id).values(values))
        if "entity_id" in values:
            await _leave_history(tx, old)
        if body.status == "canon":
            await approve(tx, fact_ids=[fact_id])
        if old.status == "rejected" and old.scene_id:
            await world.recheck_evidence(tx, novel_id, [old.scene_id])
        return Fact.model_validate(await tx.get(facts, fact_id))


@router.delete("/facts/{fact_id}", status_code=204)
async def delete_fact(novel_id: str, fact_id: str, caller: Caller) -> None:
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        await _leave_history(tx, await tx.get(facts, fact_id, novel_id=novel_id))
        await tx.run(delete(facts).filter_by(id=fact_id))


@router.get("/facts/{fact_id}/evidence")
async def get_evidence(novel_id: str, fact_id: str, caller: Caller) -> EvidencePlace:
    """Where the quotation stands now, in code points of its scene's plain text."""
    async with caller.read() as tx:
        fact = await tx.get(facts, fact_id, facts.c.quote, facts.c.scene_id, novel_id=novel_id)
        text = await tx.scalar(select(scenes, scenes.c.text).filter_by(id=fact.scene_id))
    if not fact.quote or (start := (text or "").find(fact.quote)) < 0:
        raise NotFound.of("evidence")
    return EvidencePlace(scene_id=fact.scene_id, start=start, end=start + len(fact.quote))


async def _leave_history(tx: Tx, fact: Row) -> None:
    """Whatever replaced this fact now replaces the one before it."""
    later = update(facts).filter_by(entity_id=fact.entity_id, supersedes_id=fact.id)
    await tx.run(later.values(supersedes_id=fact.supersedes_id))


async def _checked_change(tx: Tx, old: Row, body: FactChange) -> dict[str, Any]:
    values = checks.sent(body, "from_chapter_id", "quote", "related_entity_id", "supersedes_id")
    values.pop("scene_id", None)
    values = {key: value for key, value in values.items() if value != getattr(old, key)}
    if "entity_id" in values:
        values |= {"supersedes_id": values.get("supersedes_id"), "conflicts_with_id": None}
    new = old._asdict() | values
    await checks.require(tx, old.novel_id, chapters, [values.get("from_chapter_id")])
    await checks.require(tx, old.novel_id, entities, [values.get("entity_id"), values.get("related_entity_id")])
    checks.refuse_self_relation(new["entity_id"], new["related_entity_id"])
    await checks.check_supersedes(tx, new["entity_id"], old.id, values.get("supersedes_id"))
    if "from_chapter_id" in values:
        values["follows_evidence"] = False
    if values.get("quote"):
        return await new_evidence(tx, old, values.pop("quote"), body.scene_id) | values
    if "quote" in values:
        values |= {"quote": None, "scene_id": None, "evidence_lost": False, "follows_evidence": False}
    return values


async def new_evidence(tx: Tx, fact: Row, quote: str, scene_id: str | None) -> dict[str, Any]:
    """The columns that change when a fact gets this quotation."""
    evidence = await checks.evidence_for(tx, fact.novel_id, quote, scene_id)
    values = {"quote": evidence.quote, "scene_id": evidence.scene_id, "evidence_lost": False}
    if fact.follows_evidence or fact.from_chapter_id is None:
        values |= {"from_chapter_id": evidence.chapter_id, "follows_evidence": True}
    if fact.status == "unsupported":
        values["status"] = "pending"
    return values
