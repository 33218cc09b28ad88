"""A review as it is stored and as the API gives it, and when two findings are the same one."""

from collections.abc import Sequence
from typing import Literal, Protocol

from rapidfuzz.fuzz import ratio
from typing_extensions import TypedDict

from roomy_core.db import Row, Tx, select
from roomy_core.tables.reviews import review_dismissals

FindingKind = Literal["contradiction", "world", "structure", "plot", "character", "pacing", "prose"]
Severity = Literal["major", "moderate", "minor"]
ReviewStatus = Literal["running", "completed", "incomplete", "failed", "stopped"]
ReportPart = Literal["structure", "arcs", "continuity"]

# Out of 100. A sentence with a word or two changed is still the sentence that the author defended.
_ALIKE = 85


class SnapshotChapter(TypedDict):
    id: str
    kind: str
    number: int | None
    title: str
    words: int


class SnapshotEntity(TypedDict):
    id: str
    kind: str
    name: str
    aliases: list[str]
    canon: list[str]


class Snapshot(TypedDict):
    synopsis: str
    style_notes: str
    chapters: list[SnapshotChapter]
    entities: list[SnapshotEntity]


class Quotation(TypedDict):
    """Words that code has found in the snapshot, in the manuscript's own spelling."""

    chapter: int
    """An index into the report's `chapters`."""
    chapter_id: str
    scene_id: str
    start: int
    text: str
    sentence: str
    """The whole sentence or sentences that it is part of."""


class ReviewedChapter(SnapshotChapter):
    read: Literal["whole", "partly", "no"]
    summary: str
    tension: float | None
    """From 1 to 5, as the model judged it."""


class ReviewedCharacter(TypedDict):
    entity_id: str | None
    """Null for one who is not in the World."""
    name: str
    by_chapter: list[int]
    shared_by_chapter: list[int]
    """Uses of a name that others bear too; empty if there are none."""
    arc: str


class ReviewReport(TypedDict):
    assessment: str
    strengths: list[str]
    structure: str
    pacing: str
    chapters: list[ReviewedChapter]
    characters: list[ReviewedCharacter]
    statements: int
    """How many quoted statements were compared for continuity."""
    dropped: int
    """Findings left out because their quotations failed the check."""
    missing: list[ReportPart]
    """Parts for which a model call failed."""


class Quoting(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def quotations(self) -> Sequence[Quotation]: ...


async def read_dismissals(tx: Tx, novel_id: str) -> Sequence[Row]:
    columns = review_dismissals.c["id", "kind", "quotations"]
    return await tx.all(select(review_dismissals, *columns).filter_by(novel_id=novel_id))


def same_finding(one: Quoting, other: Quoting) -> bool:
    """By what they quote, because a model words the same complaint differently each time."""
    kinds = (one.kind, other.kind)
    if "structure" in kinds:
        # Such a finding is about whole chapters, and its quotations only point at them.
        return one.kind == other.kind and _chapters(one) == _chapters(other)
    if kinds.count("world") == 1:
        # A model may call one complaint `pacing` today and `prose` tomorrow, but this kind is given by code.
        return False
    needed = 2 if "contradiction" in kinds else min(2, len(one.quotations), len(other.quotations))
    return min(_shared(one, other), _shared(other, one)) >= max(1, needed)


def _chapters(finding: Quoting) -> set[str]:
    return {quotation["chapter_id"] for quotation in finding.quotations}


def _shared(one: Quoting, other: Quoting) -> int:
    return sum(any(_same_passage(ours, theirs) for theirs in other.quotations) for ours in one.quotations)


def _same_passage(one: Quotation, other: Quotation) -> bool:
    shorter, longer = sorted((one["sentence"], other["sentence"]), key=len)
    return shorter in longer or bool(ratio(shorter, longer, score_cutoff=_ALIKE))
