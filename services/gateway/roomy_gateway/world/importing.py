"""Bringing an author's own list of entities into the World."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from fastapi import APIRouter, UploadFile
from pydantic import Field
from sqlalchemy import bindparam

from roomy_core import world
from roomy_core.db import Row, select, update
from roomy_core.limits import UPLOAD_BYTES
from roomy_core.tables.world import entities, facts
from roomy_gateway.deps import Caller
from roomy_gateway.shapes import Reply
from roomy_gateway.world.entities import renamed
from roomy_gateway.world.lists.reading import EntityList, identity, read_list

router = APIRouter()


class EntityImport(Reply):
    created: int
    already_there: int = Field(description="Entities of the same kind and name, which only gained aliases and facts")
    facts_added: int
    repeated: list[str] = Field(description="Names that stood on several rows, which were joined; at most 100")


@dataclass
class _Plan:
    new: list[world.NewEntity] = field(default_factory=list)
    more_facts: list[world.NewFact] = field(default_factory=list)
    changes: list[dict[str, Any]] = field(default_factory=list)


@router.post("/entities/import", status_code=201, max_body_size=UPLOAD_BYTES)
async def import_entities(novel_id: str, file: UploadFile, caller: Caller) -> EntityImport:
    """From CSV or JSON, all or nothing. Importing the same file again adds nothing."""
    listed = await asyncio.to_thread(read_list, await file.read(), file.filename or "")
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        present = await tx.all(select(entities).filter_by(novel_id=novel_id).order_by(entities.c.id.desc()))
        stated = await tx.all(select(facts, facts.c.entity_id, facts.c.text).filter_by(novel_id=novel_id))
        plan = await asyncio.to_thread(_plan, listed, present, stated)
        await world.add_entities(tx, novel_id, plan.new, plan.more_facts)
        await tx.run_many(update(entities).where(entities.c.id == bindparam("entity")), plan.changes)
    return EntityImport(
        created=len(plan.new),
        already_there=len(listed.entities) - len(plan.new),
        facts_added=len(plan.more_facts),
        repeated=list(listed.repeated)[:100],
    )


def _plan(listed: EntityList, present: Sequence[Row], stated: Sequence[Row]) -> _Plan:
    plan, seen = _Plan(), {(fact.entity_id, fact.text) for fact in stated}
    by_identity = {identity(row.kind, name): row for row in present for name in row.former_names}
    by_identity |= {identity(row.kind, row.name): row for row in present}
    for key, entity in listed.entities.items():
        if (old := by_identity.get(key)) is None:
            plan.new.append(entity)
        else:
            # An alias that the author has removed since an earlier import stays removed.
            aliases = [*old.aliases, *(alias for alias in entity.aliases if alias not in old.former_names)]
            change = renamed(old, old.name, aliases) | {
                "status": "canon" if entity.status == "canon" else old.status,
                "importance": old.importance or entity.importance,
            }
            if any(getattr(old, column) != value for column, value in change.items()):
                plan.changes.append({"entity": old.id} | change)
        for fact in entity.facts:
            fact.entity_id = old.id if old else entity.id
            if (fact.entity_id, fact.text) not in seen:
                seen.add((fact.entity_id, fact.text))
                plan.more_facts.append(fact)
        entity.facts = []
    return plan
