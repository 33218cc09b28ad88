"""An entity's facts as a story: what holds from when, and until when."""

from collections.abc import Mapping, Sequence

from roomy_core.db import Row, Tx, select
from roomy_core.tables import world as tables
from roomy_core.world import is_written_canon
from roomy_gateway.world.shapes import FactInStory


def in_story_order(facts: Sequence[Row], positions: Mapping[str, int]) -> list[FactInStory]:
    """Facts tied to no chapter come first. Neither a proposal nor a plan ends the fact that it would replace."""
    ordered = sorted(facts, key=lambda fact: (positions.get(fact.from_chapter_id, -1), fact.id))
    ends = {fact.supersedes_id: fact.from_chapter_id for fact in reversed(ordered) if is_written_canon(fact)}
    return [
        FactInStory(**fact._asdict(), superseded=fact.id in ends, until_chapter_id=ends.get(fact.id))
        for fact in ordered
    ]


async def read_history(tx: Tx, entity_id: str) -> dict[str, str | None]:
    """Each of the entity's facts, and the one that it supersedes."""
    links = select(tables.facts, *tables.facts.c["id", "supersedes_id"]).filter_by(entity_id=entity_id)
    return {row.id: row.supersedes_id for row in await tx.all(links)}


def would_loop(fact_id: str, supersedes_id: str | None, earlier: Mapping[str, str | None]) -> bool:
    """`earlier` comes from `read_history`."""
    seen = {fact_id}
    while supersedes_id and supersedes_id not in seen:
        seen.add(supersedes_id)
        supersedes_id = earlier.get(supersedes_id)
    return supersedes_id is not None
