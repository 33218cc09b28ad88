"""Storing a result."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from roomy_core.db import Tx
from roomy_core.editorial.diff import Segment, compare, count_changes
from roomy_core.editorial.tokens import Token, text_of
from roomy_core.ids import new_id
from roomy_core.prose import count_words
from roomy_core.tables.editorial import editorial_parts, editorial_results

Notice = Literal["in_pieces", "read_in_parts", "notes_shortened", "world_shortened", "left_unchecked", "much_shorter"]

_OPENING = 160


@dataclass(frozen=True)
class Part:
    """One scene's share of a result."""

    scene_id: str | None
    version_id: str | None
    opening: str
    words_before: int
    words_after: int = 0
    segments: list[Segment] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        scene_id: str | None,
        version_id: str | None,
        scene: list[Token],
        span: tuple[int, int],
        new: list[Token] | None = None,
    ) -> "Part":
        """`new` is proposed in place of the tokens in `span`. A report has none."""
        before, after = text_of(scene[span[0] : span[1]]), text_of(new or ())
        segments = [] if new is None else compare(scene, [*scene[: span[0]], *new, *scene[span[1] :]])
        opening = " ".join((before or after)[:_OPENING].split())
        return cls(scene_id, version_id, opening, count_words(before), count_words(after), segments)


async def store_result(tx: Tx, parts: Sequence[Part], **columns: Any) -> str:
    result_id = new_id()
    totals = {
        "opening": next((part.opening for part in parts if part.opening), ""),
        "changes": sum(count_changes(part.segments) for part in parts),
        "words_before": sum(part.words_before for part in parts),
        "words_after": sum(part.words_after for part in parts),
    }
    await tx.add(editorial_results, {"id": result_id, **totals, **columns})
    rows = (
        {"id": new_id(), "result_id": result_id, "position": position}
        | {"scene_id": part.scene_id, "version_id": part.version_id, "segments": part.segments}
        for position, part in enumerate(parts)
    )
    await tx.add(editorial_parts, *rows)
    return result_id
