"""The author's decisions on what was proposed, and what follows from each."""

from collections.abc import Sequence
from typing import Literal

import sqlalchemy as sa
from fastapi import APIRouter
from pydantic import Field

from roomy_core import world
from roomy_core.db import Tx, select, update
from roomy_core.tables.world import entities, facts
from roomy_gateway.deps import Caller
from roomy_gateway.shapes import Body, Reply
from roomy_gateway.world.checks import require
from roomy_gateway.world.shapes import Ref

router = APIRouter()

UNDECIDED = facts.c.status.in_(["pending", "unsupported"])


class Decision(Body):
    action: Literal["approve", "reject", "reopen"]
    entity_ids: list[Ref] = Field([], max_length=10_000)
    fact_ids: list[Ref] = Field([], max_length=10_000)


class Decided(Reply):
    entities: int
    facts: int


@router.post("/proposals/decisions")
async def decide_proposals(novel_id: str, body: Decision, caller: Caller) -> Decided:
    """Approving a fact approves the entities it names. Rejecting an entity rejects its undecided facts."""
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        await require(tx, novel_id, entities, body.entity_ids)
        await require(tx, novel_id, facts, body.fact_ids)
        if body.action == "reject":
            return await reject(tx, body.entity_ids, body.fact_ids)
        rejected = select(facts, facts.c.scene_id).where(facts.c.id.in_(body.fact_ids)).filter_by(status="rejected")
        scene_ids = {row.scene_id for row in await tx.all(rejected) if row.scene_id}
        decided = await (approve if body.action == "approve" else _reopen)(tx, body.entity_ids, body.fact_ids)
        if scene_ids:
            # A rejected fact's evidence does not follow the text, so it has to catch up.
            await world.recheck_evidence(tx, novel_id, scene_ids)
    return decided


async def approve(tx: Tx, entity_ids: Sequence[str] = (), fact_ids: Sequence[str] = ()) -> Decided:
    """A canon fact needs its entity, and a relation's other end too unless the author has rejected that."""
    owners, others = _named(facts.c.entity_id, fact_ids), _named(facts.c.related_entity_id, fact_ids)
    chosen = entities.c.id.in_(entity_ids) | owners | others & (entities.c.status == "pending")
    return Decided(
        facts=await _set(tx, facts, facts.c.id.in_(fact_ids), "canon"),
        entities=await _set(tx, entities, chosen, "canon"),
    )


async def reject(tx: Tx, entity_ids: Sequence[str] = (), fact_ids: Sequence[str] = ()) -> Decided:
    chosen = facts.c.id.in_(fact_ids) | facts.c.entity_id.in_(entity_ids) & UNDECIDED
    return Decided(
        facts=await _set(tx, facts, chosen, "rejected"),
        entities=await _set(tx, entities, entities.c.id.in_(entity_ids), "rejected"),
    )


async def _reopen(tx: Tx, entity_ids: Sequence[str], fact_ids: Sequence[str]) -> Decided:
    changed = await _set(tx, facts, facts.c.id.in_(fact_ids) & facts.c.quote.is_not(None), "pending")
    changed += await _set(tx, facts, facts.c.id.in_(fact_ids) & facts.c.quote.is_(None), "unsupported")
    chosen = entities.c.id.in_(entity_ids) | _named(facts.c.entity_id, fact_ids) & (entities.c.status == "rejected")
    return Decided(facts=changed, entities=await _set(tx, entities, chosen, "pending"))


def _named(end: sa.ColumnElement[str], fact_ids: Sequence[str]) -> sa.ColumnElement[bool]:
    return entities.c.id.in_(select(facts, end).where(facts.c.id.in_(fact_ids)))


async def _set(tx: Tx, table: sa.Table, chosen: sa.ColumnElement[bool], status: str) -> int:
    return await tx.run(update(table).where(chosen, table.c.status != status).values(status=status))
