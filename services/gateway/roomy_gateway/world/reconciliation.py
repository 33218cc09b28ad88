"""The author's decisions on what was proposed."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Literal

import sqlalchemy as sa
from fastapi import APIRouter, Query
from pydantic import Field

from roomy_core import world
from roomy_core.db import Row, Tx, select, update
from roomy_core.tables.manuscript import novels
from roomy_core.tables.world import entities, facts
from roomy_gateway.deps import Caller
from roomy_gateway.schemas import Body, Page, Reply
from roomy_gateway.world import likeness
from roomy_gateway.world.checks import require
from roomy_gateway.world.entities import Offset, offset_page
from roomy_gateway.world.shapes import EntityBrief, EntityName, Fact, Ref

router = APIRouter()

UNDECIDED = facts.c.status.in_(["pending", "unsupported"])
FLAGGED = facts.c.evidence_lost & (facts.c.status == "canon")
_FACTS_SHOWN = 50
_VIEWS = {
    "open": (entities.c.status == "pending", UNDECIDED),
    "flagged": (sa.false(), FLAGGED),
    "rejected": (entities.c.status == "rejected", facts.c.status == "rejected"),
}


class Clash(Reply):
    fact: Fact
    reason: Literal["contradicts", "same_matter"] = Field(description="A model's judgement, or similar wording")


class ProposedFact(Fact):
    conflicts: list[Clash] = Field(description="The canon to weigh it against")


class Proposal(Reply):
    entity: EntityBrief
    namesakes: list[EntityName] = Field(description="Entities that a proposed one may be the same as")
    facts: list[ProposedFact]
    more_facts: int = Field(description="How many more will show once these are decided")


class ProposalCount(Reply):
    undecided: int = Field(description="Proposed entities and facts")
    flagged: int = Field(description="Canon facts whose evidence is gone")


class Decision(Body):
    action: Literal["approve", "reject", "reopen"]
    entity_ids: list[Ref] = Field([], max_length=10_000)
    fact_ids: list[Ref] = Field([], max_length=10_000)


class Decided(Reply):
    entities: int
    facts: int


@router.get("/proposals")
async def list_proposals(
    novel_id: str,
    caller: Caller,
    view: Annotated[
        Literal["open", "flagged", "rejected"], Query(description="`flagged` is canon whose evidence is gone")
    ] = "open",
    limit: Annotated[int, Query(ge=1, le=100)] = 20,
    cursor: Offset = 0,
) -> Page[Proposal]:
    """By entity, oldest first."""
    entity_in_view, fact_in_view = _VIEWS[view]
    with_facts = select(facts, facts.c.entity_id).where(facts.c.novel_id == novel_id, fact_in_view)
    query = select(entities).where(entities.c.novel_id == novel_id, entity_in_view | entities.c.id.in_(with_facts))
    async with caller.read() as tx:
        await tx.get(novels, novel_id, novels.c.id)
        rows = await tx.all(query.order_by(entities.c.id).offset(cursor).limit(limit + 1))
        about = select(facts, *facts.c[(*Fact.model_fields, "conflicts_with_id")], fact_in_view.label("in_view")).where(
            facts.c.entity_id.in_([r.id for r in rows])
        )
        stated = await tx.all(about.where(fact_in_view | (facts.c.status == "canon")).order_by(facts.c.id))
        everyone: Sequence[Row] = ()
        if any(row.status == "pending" for row in rows[:limit]):
            everyone = await tx.all(
                select(entities, *entities.c["id", "kind", "name", "aliases", "status", "search_key"]).where(
                    entities.c.novel_id == novel_id, entities.c.status != "rejected"
                )
            )
    return offset_page(await asyncio.to_thread(_proposals, rows, stated, everyone), limit, cursor)


@router.get("/proposals/count")
async def count_proposals(novel_id: str, caller: Caller) -> ProposalCount:
    counted = (sa.func.count().filter(which) for which in (UNDECIDED, FLAGGED))
    async with caller.read() as tx:
        await tx.get(novels, novel_id, novels.c.id)
        [(undecided, flagged)] = await tx.all(select(facts, *counted).filter_by(novel_id=novel_id))
        proposed = await tx.scalar(select(entities, sa.func.count()).filter_by(novel_id=novel_id, status="pending"))
    return ProposalCount(undecided=undecided + proposed, flagged=flagged)


@router.post("/proposals/decisions")
async def decide_proposals(novel_id: str, body: Decision, caller: Caller) -> Decided:
    """Approving a fact approves the entities it names. Rejecting an entity rejects its undecided facts."""
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        await require(tx, novel_id, entities, body.entity_ids)
        await require(tx, novel_id, facts, body.fact_ids)
        chosen_entities, chosen_facts = entities.c.id.in_(body.entity_ids), facts.c.id.in_(body.fact_ids)
        if body.action == "approve":
            changed = await _set(tx, facts, chosen_facts, "canon")
            accepted = await _set(tx, entities, chosen_entities, "canon")
            return Decided(entities=accepted + await accept_subjects(tx, body.fact_ids), facts=changed)
        if body.action == "reject":
            theirs = facts.c.entity_id.in_(body.entity_ids) & UNDECIDED
            changed = await _set(tx, facts, chosen_facts | theirs, "rejected")
            return Decided(entities=await _set(tx, entities, chosen_entities, "rejected"), facts=changed)
        changed = await _set(tx, facts, chosen_facts & facts.c.quote.is_not(None), "pending")
        changed += await _set(tx, facts, chosen_facts & facts.c.quote.is_(None), "unsupported")
        owners = entities.c.id.in_(select(facts, facts.c.entity_id).where(chosen_facts))
        reopened = await _set(tx, entities, chosen_entities | owners & (entities.c.status == "rejected"), "pending")
        return Decided(entities=reopened, facts=changed)


async def accept_subjects(tx: Tx, fact_ids: Sequence[str]) -> int:
    """A canon fact needs its entity, and a relation's other end too unless the author has rejected that."""
    owners, others = (
        entities.c.id.in_(select(facts, end).where(facts.c.id.in_(fact_ids)))
        for end in (facts.c.entity_id, facts.c.related_entity_id)
    )
    return await _set(tx, entities, owners | others & (entities.c.status == "pending"), "canon")


async def _set(tx: Tx, table: sa.Table, chosen: sa.ColumnElement[bool], status: str) -> int:
    return await tx.run(update(table).where(chosen, table.c.status != status).values(status=status))


def _proposals(rows: Sequence[Row], stated: Sequence[Row], everyone: Sequence[Row]) -> list[Proposal]:
    by_entity = defaultdict(list)
    for fact in stated:
        by_entity[fact.entity_id].append(fact)
    namesakes = likeness.namesakes([row for row in rows if row.status == "pending"], everyone)
    return [_proposal(row, by_entity[row.id], namesakes.get(row.id, [])) for row in rows]


def _proposal(entity: Row, stated: Sequence[Row], namesakes: Sequence[Row]) -> Proposal:
    names = likeness.words_of([entity.name, *entity.aliases])
    replaced = {fact.supersedes_id for fact in stated if fact.status == "canon" and not fact.planned}
    canon = [(f, likeness.topic(f.text, names)) for f in stated if f.status == "canon" and f.id not in replaced]
    shown = [fact for fact in stated if fact.in_view]
    return Proposal(
        entity=EntityBrief.model_validate(entity),
        namesakes=[EntityName.model_validate(each) for each in namesakes],
        facts=[
            ProposedFact(**fact._asdict(), conflicts=_conflicts(fact, likeness.topic(fact.text, names), canon))
            for fact in shown[:_FACTS_SHOWN]
        ],
        more_facts=max(0, len(shown) - _FACTS_SHOWN),
    )


def _conflicts(fact: Row, topic: set[str], canon: Sequence[tuple[Row, set[str]]]) -> list[Clash]:
    if fact.status == "canon":
        return []
    contradicted = [other for other, _ in canon if other.id == fact.conflicts_with_id]
    alike = [
        other
        for other, other_topic in canon
        if other.id != fact.conflicts_with_id
        and (
            likeness.same_matter(topic, other_topic)
            or (fact.related_entity_id and fact.related_entity_id == other.related_entity_id)
        )
    ]
    return [
        *(Clash(fact=Fact.model_validate(other), reason="contradicts") for other in contradicted),
        *(Clash(fact=Fact.model_validate(other), reason="same_matter") for other in alike[:3]),
    ]
