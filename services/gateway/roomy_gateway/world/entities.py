"""Characters, places, objects, groups and plot threads."""

from collections.abc import Sequence
from typing import Annotated, Any

import sqlalchemy as sa
from fastapi import APIRouter, Query

from roomy_core import world
from roomy_core.db import Row, Tx, delete, select, update
from roomy_core.errors import Invalid, NotFound
from roomy_core.tables.manuscript import chapters
from roomy_core.tables.world import entities, facts
from roomy_gateway.deps import Caller
from roomy_gateway.novels.queries import require_novel
from roomy_gateway.shapes import Limit, Page, T, page
from roomy_gateway.world.checks import checked_facts, place_quotes, sent, tied_names
from roomy_gateway.world.deciding import reject
from roomy_gateway.world.history import in_story_order
from roomy_gateway.world.shapes import (
    Entity,
    EntityBrief,
    EntityChange,
    EntityDraft,
    EntityKind,
    EntityName,
    EntityStatus,
    Fact,
)

router = APIRouter()

Offset = Annotated[int, Query(ge=0, le=10_000_000, description="The previous page's `next`")]
BRIEF = [entities.c[name] for name in EntityBrief.model_fields]


@router.post("/entities", status_code=201)
async def create_entity(novel_id: str, body: EntityDraft, caller: Caller) -> Entity:
    new = world.NewEntity(**body.model_dump(exclude={"facts", "known_from"}))
    drafts = await place_quotes(caller, novel_id, body.facts)
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        new.known_from = await tied_names(tx, novel_id, body.known_from, [body.name, *body.aliases])
        new.facts = await checked_facts(tx, novel_id, new.id, drafts)
        await world.add_entities(tx, novel_id, [new])
        return await read_entity(tx, novel_id, new.id)


@router.get("/entities")
async def list_entities(
    novel_id: str,
    caller: Caller,
    q: Annotated[str, Query(max_length=world.NAME_CHARACTERS, description="Part of a name or alias")] = "",
    kind: EntityKind | None = None,
    status: Annotated[EntityStatus | None, Query(description="Left out, all but the rejected")] = None,
    limit: Limit = 100,
    cursor: Offset = 0,
) -> Page[EntityBrief]:
    """By name. A search ignores case and accents, and puts first the names with a word that begins as `q` does."""
    key = entities.c.search_key
    query = select(entities, *BRIEF).where(
        entities.c.novel_id == novel_id, entities.c.status == status if status else entities.c.status != "rejected"
    )
    if kind:
        query = query.where(entities.c.kind == kind)
    if wanted := world.fold(q):
        starts_word = sa.or_(*(key.contains(before + wanted, autoescape=True) for before in "\n '"))
        rank = sa.case((key.startswith(wanted, autoescape=True), 0), (starts_word, 1), else_=2)
        query = query.where(key.contains(wanted, autoescape=True)).order_by(rank)
    async with caller.read() as tx:
        await require_novel(tx, novel_id)
        rows = await tx.all(query.order_by(key, entities.c.id).offset(cursor).limit(limit + 1))
    return offset_page([EntityBrief.model_validate(row) for row in rows], limit, cursor)


@router.get("/entities/{entity_id}")
async def get_entity(novel_id: str, entity_id: str, caller: Caller) -> Entity:
    async with caller.read() as tx:
        return await read_entity(tx, novel_id, entity_id)


@router.patch("/entities/{entity_id}")
async def update_entity(novel_id: str, entity_id: str, body: EntityChange, caller: Caller) -> Entity:
    values = sent(body, "importance")
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        old = await tx.get(entities, entity_id, novel_id=novel_id)
        values |= renamed(old, values.get("name", old.name), values.get("aliases", old.aliases))
        if body.known_from is not None:
            values["known_from"] = await tied_names(tx, novel_id, body.known_from, [values["name"], *values["aliases"]])
        await tx.run(update(entities).filter_by(id=entity_id).values(values))
        if body.status == "rejected":
            await reject(tx, [entity_id])
        return await read_entity(tx, novel_id, entity_id)


@router.delete("/entities/{entity_id}", status_code=204)
async def delete_entity(novel_id: str, entity_id: str, caller: Caller) -> None:
    """Its facts go with it. Other entities' facts that named it stay, and are no longer relations."""
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        await tx.run(update(facts).filter_by(related_entity_id=entity_id).values(related_entity_id=None))
        if not await tx.run(delete(entities).filter_by(id=entity_id, novel_id=novel_id)):
            raise NotFound.of("entity")


def offset_page(items: Sequence[T], limit: int, cursor: int) -> Page[T]:
    return page(items, limit, lambda _: str(cursor + limit))


def renamed(old: Row, name: str, aliases: Sequence[str]) -> dict[str, Any]:
    """Every column that depends on an entity's names. A new name inherits the old one's chapter."""
    if len({*aliases} - {name, ""}) > world.ALIASES_PER_ENTITY:
        raise Invalid("too_many_aliases", f"An entity may have {world.ALIASES_PER_ENTITY} aliases. Remove some first.")
    aliases = world.distinct_aliases(name, aliases)
    names = {name, *aliases}
    known_from = {each: chapter_id for each, chapter_id in old.known_from.items() if each in names}
    if old.name in old.known_from and name != old.name and name not in old.aliases:
        known_from[name] = old.known_from[old.name]
    former = dict.fromkeys([old.name, *old.aliases, *old.former_names])
    return {
        "name": name,
        "aliases": aliases,
        "known_from": known_from,
        "former_names": [each for each in former if each not in names][: world.ALIASES_PER_ENTITY],
        "search_key": world.search_key(name, aliases),
    }


async def read_entity(tx: Tx, novel_id: str, entity_id: str) -> Entity:
    entity = await tx.get(entities, entity_id, *BRIEF, novel_id=novel_id)
    own = await tx.all(select(facts).where(facts.c.entity_id == entity_id))
    others = await tx.all(
        select(facts).where(facts.c.related_entity_id == entity_id, facts.c.status != "rejected").order_by(facts.c.id)
    )
    positions = {}
    if any(fact.from_chapter_id for fact in own):
        rows = await tx.all(select(chapters, chapters.c.id, chapters.c.position).filter_by(novel_id=novel_id))
        positions = {row.id: row.position for row in rows}
    related = {fact.related_entity_id for fact in own if fact.related_entity_id} | {fact.entity_id for fact in others}
    names = await tx.all(select(entities, *BRIEF).where(entities.c.id.in_(related))) if related else ()
    return Entity(
        **entity._asdict(),
        facts=in_story_order(own, positions),
        mentioned_in=[Fact.model_validate(fact) for fact in others],
        related=[EntityName.model_validate(row) for row in names],
    )
