"""A stored result beside the manuscript as it is now."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import orjson
import sqlalchemy as sa

from roomy_core.db import Row, Tx, select
from roomy_core.editorial.diff import Proposal, Segment, count_changes
from roomy_core.tables.editorial import editorial_parts, editorial_results
from roomy_core.tables.manuscript import scene_versions, scenes
from roomy_gateway.novels.queries import OFFICIAL, RAW_PARAGRAPHS

_parts = editorial_parts.c
_PARTS = (
    select(
        editorial_parts,
        *_parts["id", "scene_id", "version_id", "segments"],
        scenes.c.version_id.label("official_id"),
        sa.case((scenes.c.version_id.is_distinct_from(_parts.version_id), RAW_PARAGRAPHS)).label("edited"),
    )
    .outerjoin(scenes, (scenes.c.workspace_id == _parts.workspace_id) & (scenes.c.id == _parts.scene_id))
    .outerjoin(scene_versions, OFFICIAL)
    .where(_parts.result_id == sa.bindparam("result"))
    .order_by(_parts.position)
)


@dataclass
class StoredPart:
    id: str
    scene_id: str | None
    version_id: str | None
    segments: list[Segment]
    official_id: str | None
    edited: str | None
    """The scene's present paragraphs, as JSON, if they are not those that the result was made from."""
    numbers: range

    @property
    def state(self) -> str:
        return "deleted" if self.scene_id and not self.official_id else "edited" if self.edited else "current"

    @cached_property
    def proposal(self) -> Proposal:
        return Proposal(self.segments, self.numbers.start, orjson.loads(self.edited) if self.edited else None)

    def fitting(self) -> Collection[int]:
        """This compares texts, so call it off the event loop."""
        return () if self.state == "deleted" else self.proposal.fitting if self.edited else self.numbers


async def read_result(tx: Tx, novel_id: str, result_id: str) -> tuple[Row, list[StoredPart]]:
    result = await tx.get(editorial_results, result_id, novel_id=novel_id)
    parts, first = [], 0
    for row in await tx.all(_PARTS, result=result_id):
        numbers = range(first, first := first + count_changes(row.segments))
        parts.append(StoredPart(**row._asdict(), numbers=numbers))
    return result, parts
