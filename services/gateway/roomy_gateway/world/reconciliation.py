"""What was proposed, beside the canon that the author must weigh it against."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, Literal

import sqlalchemy as sa
from fastapi import APIRouter, Query
from pydantic import Field

from roomy_core.db import Row, select
from roomy_core.tables.world import entities, facts
from roomy_core.world import is_written_canon
from roomy_gateway.deps import Caller
from roomy_gateway.novels.queries import require_novel
from roomy_gateway.shapes import Page, Reply
from roomy_gateway.world import likeness
from roomy_gateway.world.deciding import UNDECIDED
from roomy_gateway.world.entities import Offset, offset_page
from roomy_gateway.world.shapes import EntityBrief, EntityName, Fact

router = APIRouter()

_FLAGGED = facts.c.evidence_lost & (facts.c.status == "canon")
_FACTS_SHOWN = 50
_VIEWS = {
    "open": (entities.c.status == "pending", UNDECIDED),
    "flagged": (sa.false(), _FLAGGED),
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
        await require_novel(tx, novel_id)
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
    counted = (sa.func.count().filter(which) for which in (UNDECIDED, _FLAGGED))
    async with caller.read() as tx:
        await require_novel(tx, novel_id)
        [(undecided, flagged)] = await tx.all(select(facts, *counted).filter_by(novel_id=novel_id))
        proposed = await tx.scalar(select(entities, sa.func.count()).filter_by(novel_id=novel_id, status="pending"))
    return ProposalCount(undecided=undecided + proposed, flagged=flagged)


def _proposals(rows: Sequence[Row], stated: Sequence[Row], everyone: Sequence[Row]) -> list[Proposal]:
    by_entity = defaultdict(list)
    for fact in stated:
        by_entity[fact.entity_id].append(fact)
    namesakes = likeness.namesakes([row for row in rows if row.status == "pending"], everyone)
    return [_proposal(row, by_entity[row.id], namesakes.get(row.id, [])) for row in rows]


def _proposal(entity: Row, stated: Sequence[Row], namesakes: Sequence[Row]) -> Proposal:
    names = likeness.words_of([entity.name, *entity.aliases])
    replaced = {fact.supersedes_id for fact in stated if is_written_canon(fact)}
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
