"""Saving findings as proposals. None is canon, and nothing that was there before the run is changed."""

import asyncio
from collections.abc import Mapping, Sequence

from roomy_core import world
from roomy_core.db import Row, Tx, select, update
from roomy_core.evidence import Evidence
from roomy_core.limits import ENTITIES_PER_NOVEL
from roomy_core.tables.manuscript import novels
from roomy_core.tables.world import entities, facts
from roomy_core.world import NewEntity, NewFact
from roomy_orchestrator.extraction.findings import Claim, Findings, Name
from roomy_orchestrator.extraction.novelty import gist, is_new
from roomy_orchestrator.extraction.register import Known, Register

_STORED = facts.c["entity_id", "text", "proposed_text", "status", "quote", "scene_id", "evidence_lost"]


class Proposer:
    """Holds the World's names between passages, and reads them again when the author has changed anything."""

    def __init__(self, novel_id: str, run_id: str, origin: str) -> None:
        self._novel_id = novel_id
        self._run_id = run_id
        self._origin = origin
        self._revision = select(novels, novels.c.world_revision).filter_by(id=novel_id).with_for_update(key_share=True)
        self._register = Register()
        self._current_at: int | None = None

    async def lock(self, tx: Tx) -> int:
        """Makes the author's changes to the novel wait for this transaction. Returns the World's revision."""
        return int(await tx.scalar(self._revision))

    async def save(
        self, tx: Tx, findings: Findings, evidence: Mapping[str, Evidence], scene_id: str | None = None
    ) -> None:
        """`evidence` holds the quotations that were found."""
        if await self.lock(tx) != self._current_at:
            rows = await tx.all(
                select(
                    entities,
                    *entities.c["id", "kind", "status", "name", "aliases", "former_names", "known_from", "origin"],
                )
                .filter_by(novel_id=self._novel_id)
                .order_by(entities.c.id)
            )
            self._register = await asyncio.to_thread(_register, rows, self._run_id, self._origin)
        self._current_at = None
        new, ids, completed = self._resolve(findings.names)
        about = facts.c.entity_id.in_(set(ids.values()))
        stored = await tx.all(
            select(facts, *_STORED).where(about | (facts.c.scene_id == scene_id) if scene_id else about)
        )
        claims = [
            (claim, self._fact(claim, ids, evidence, scene_id)) for claim in findings.claims if claim.about in ids
        ]
        fresh = await asyncio.to_thread(_fresh, claims, stored)
        if new or fresh or completed:
            await world.add_entities(tx, self._novel_id, new, fresh)
        for entity_id, name in completed.items():
            await tx.run(
                update(entities).filter_by(id=entity_id).values(name=name, search_key=world.search_key(name, ()))
            )
        self._current_at = await self.lock(tx)

    def _resolve(self, names: Sequence[Name]) -> tuple[list[NewEntity], dict[Name, str], dict[str, str]]:
        """The new entities, each name's entity, and the full names that this run's own proposals gain."""
        new, ids, completed = [], {}, {}
        # Full names go first, so that "Anna" finds the "Anna Rossi" of the same passage.
        for name in sorted(names, key=lambda name: -len(name.text.split())):
            known = self._register.find(name)
            if known is None and name.written and (known := self._register.complete(name)):
                completed[known.id] = name.text
            if known is None and name.written and self._register.size < ENTITIES_PER_NOVEL:
                new.append(NewEntity(name=name.text, kind=name.kind, status="pending", origin=self._origin))
                self._register.add(known := Known(new[-1].id, name.kind, rejected=False, provisional=True), name.text)
            if known and not known.rejected:
                ids[name] = known.id
        return new, ids, completed

    def _fact(
        self, claim: Claim, ids: Mapping[Name, str], evidence: Mapping[str, Evidence], scene_id: str | None
    ) -> NewFact:
        fact = NewFact(text=claim.text, proposed_text=claim.text, status="unsupported", origin=self._origin)
        fact.entity_id, fact.scene_id = ids[claim.about], scene_id
        if claim.related and ids.get(claim.related) != fact.entity_id:
            fact.related_entity_id = ids.get(claim.related)
        if found := evidence.get(claim.quote):
            fact.status, fact.quote, fact.scene_id = "pending", found.quote, found.scene_id
            # A conversation may know the whole book, so what it says holds from no chapter that a first reader is at.
            if scene_id:
                fact.from_chapter_id, fact.follows_evidence = found.chapter_id, True
        return fact


def _register(rows: Sequence[Row], run_id: str, origin: str) -> Register:
    register = Register()
    for row in rows:
        others = [*row.aliases, *row.former_names]
        untouched = row.status == "pending" and not others and not row.known_from
        known = Known(
            row.id, row.kind, row.status == "rejected", untouched and row.origin == origin and row.id > run_id
        )
        register.add(known, row.name, others)
    return register


def _fresh(claims: Sequence[tuple[Claim, NewFact]], stored: Sequence[Row]) -> list[NewFact]:
    fresh: dict[tuple[str, frozenset[str]], NewFact] = {}
    for claim, fact in claims:
        relevant = (old for old in stored if old.entity_id == fact.entity_id or old.scene_id == fact.scene_id)
        if is_new(fact, claim.about.text, relevant):
            fresh.setdefault((fact.entity_id, gist(fact.text, claim.about.text)), fact)
    return list(fresh.values())
