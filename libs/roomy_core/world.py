"""Writing to a novel's World."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sa
from sqlalchemy import bindparam

from roomy_core.db import Tx, select, update
from roomy_core.errors import NotFound, TooLarge
from roomy_core.evidence import follow, locate
from roomy_core.ids import new_id
from roomy_core.limits import ENTITIES_PER_NOVEL
from roomy_core.tables.manuscript import novels
from roomy_core.tables.world import entities, facts

NAME_CHARACTERS = 200
FACT_CHARACTERS = 5000
ALIASES_PER_ENTITY = 200

_ACCENTS = re.compile("[\u0300-\u036f]")
_APOSTROPHES = re.compile("[’‘ʼ`´]")
_KEY_BYTES = 2000  # PostgreSQL refuses an index entry over about 2,700 bytes

_TOUCH = update(novels).where(novels.c.id == bindparam("novel")).values(world_revision=novels.c.world_revision + 1)
# Preparing more rows than this would hold up the event loop.
_ROWS_AT_ONCE = 1000


@dataclass(kw_only=True)
class NewFact:
    """`id` is known beforehand, so that one new fact can supersede another."""

    text: str
    status: str = "canon"
    related_entity_id: str | None = None
    quote: str | None = None
    scene_id: str | None = None
    from_chapter_id: str | None = None
    supersedes_id: str | None = None
    pinned: bool = False
    planned: bool = False
    origin: str = "author"
    evidence_lost: bool = False
    follows_evidence: bool = False
    conflicts_with_id: str | None = None
    proposed_text: str | None = None
    entity_id: str = ""
    id: str = field(default_factory=new_id)


@dataclass(kw_only=True)
class NewEntity:
    """`id` is known beforehand, so that a fact can relate two new entities."""

    name: str
    kind: str = "character"
    aliases: list[str] = field(default_factory=list)
    known_from: dict[str, str] = field(default_factory=dict)
    status: str = "canon"
    importance: str | None = None
    origin: str = "author"
    facts: list[NewFact] = field(default_factory=list)
    id: str = field(default_factory=new_id)


def is_written_canon(fact: Any) -> bool:
    """Only such a fact is told as true, or supersedes another. A proposal or a plan replaces nothing yet."""
    return bool(fact.status == "canon" and not fact.planned)


def fold(text: str) -> str:
    """The text without case, accents, curly apostrophes or odd spacing."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", _APOSTROPHES.sub("'", text)))
    return " ".join(text.casefold().split())


def search_key(name: str, aliases: Iterable[str]) -> str:
    return "\n".join(map(fold, (name, *aliases))).encode()[:_KEY_BYTES].decode(errors="ignore")


def distinct_aliases(name: str, aliases: Iterable[str]) -> list[str]:
    """Spellings that differ in case or accents are kept, because matching in prose respects both."""
    return [alias for alias in dict.fromkeys(aliases) if alias and alias != name][:ALIASES_PER_ENTITY]


async def touch(tx: Tx, novel_id: str) -> None:
    """Begin every change to a World with this: it outdates the caches, and its lock puts writers in single file."""
    if not await tx.run(_TOUCH, novel=novel_id):
        raise NotFound.of("novel")


async def count_entities(tx: Tx, novel_id: str) -> int:
    return int(await tx.scalar(select(entities, sa.func.count()).where(entities.c.novel_id == novel_id)))


def refuse_too_many(count: int) -> None:
    if count > ENTITIES_PER_NOVEL:
        raise TooLarge("too_many_entities", f"A novel's World holds at most {ENTITIES_PER_NOVEL:,} entities.")


async def add_entities(tx: Tx, novel_id: str, new: Sequence[NewEntity], more_facts: Iterable[NewFact] = ()) -> None:
    """Add entities with their facts, and `more_facts` about those already there.

    A quotation given without its scene is looked up in the manuscript; see `_attach_evidence`.
    """
    await touch(tx, novel_id)
    if new:
        refuse_too_many(await count_entities(tx, novel_id) + len(new))
    new_facts = list(more_facts)
    for entity in new:
        for fact in entity.facts:
            fact.entity_id = entity.id
        new_facts += entity.facts
    await _attach_evidence(tx, novel_id, new_facts)
    for at in range(0, len(new), _ROWS_AT_ONCE):
        await tx.add(entities, *(_entity_row(novel_id, entity) for entity in new[at : at + _ROWS_AT_ONCE]))
    for at in range(0, len(new_facts), _ROWS_AT_ONCE):
        await tx.add(facts, *(vars(fact) | {"novel_id": novel_id} for fact in new_facts[at : at + _ROWS_AT_ONCE]))


def _entity_row(novel_id: str, entity: NewEntity) -> dict[str, object]:
    aliases = distinct_aliases(entity.name, entity.aliases)
    row = vars(entity) | {"novel_id": novel_id, "aliases": aliases, "search_key": search_key(entity.name, aliases)}
    del row["facts"]
    return row


async def _attach_evidence(tx: Tx, novel_id: str, new: Iterable[NewFact]) -> None:
    """Find each unplaced quotation. Its fact holds from that chapter unless it names one; else it is flagged."""
    unplaced = [(fact, fact.quote) for fact in new if fact.quote and not fact.scene_id and not fact.evidence_lost]
    found = await locate(tx, novel_id, {quote for _, quote in unplaced})
    for fact, quote in unplaced:
        if (evidence := found.get(quote)) is None:
            fact.evidence_lost = True
            continue
        fact.quote, fact.scene_id = evidence.quote, evidence.scene_id
        if fact.from_chapter_id is None:
            fact.from_chapter_id, fact.follows_evidence = evidence.chapter_id, True


async def recheck_evidence(tx: Tx, novel_id: str, scene_ids: Collection[str]) -> list[str]:
    """Call after these scenes were changed, added, moved or deleted. Returns the facts that just lost evidence."""
    changes, lost = await follow(tx, novel_id, scene_ids)
    if changes:
        await touch(tx, novel_id)
        await tx.run_many(update(facts).where(facts.c.id == bindparam("fact")), changes)
    return lost


async def repoint_chapter(tx: Tx, novel_id: str, old_id: str, new_id: str | None) -> None:
    """Call when a chapter is deleted or merged away: what held from it now holds from `new_id`."""
    await touch(tx, novel_id)
    await tx.run(update(facts).filter_by(novel_id=novel_id, from_chapter_id=old_id).values(from_chapter_id=new_id))
    tied = await tx.all(
        select(entities, entities.c.id, entities.c.known_from).where(
            entities.c.novel_id == novel_id, sa.cast(entities.c.known_from, sa.Text).contains(old_id)
        )
    )
    await tx.run_many(
        update(entities).where(entities.c.id == bindparam("entity")),
        [{"entity": row.id, "known_from": _repointed(row.known_from, old_id, new_id)} for row in tied],
    )


def _repointed(known_from: Mapping[str, str], old_id: str, new_id: str | None) -> dict[str, str]:
    moved = {name: new_id if chapter == old_id else chapter for name, chapter in known_from.items()}
    return {name: chapter for name, chapter in moved.items() if chapter}
