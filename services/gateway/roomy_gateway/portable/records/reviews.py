from typing import Annotated, Literal

from pydantic import Field

from roomy_core.reviews import FindingKind, Quotation, ReviewReport, Severity
from roomy_core.tables import reviews as tables
from roomy_gateway.novels.shapes import Language
from roomy_gateway.portable.records.base import Count, Id, Part, Record, Time

Quotations = Annotated[list[Quotation], Field(min_length=1)]


class ReviewRecord(Record):
    title: str
    language: Language
    revision: Count
    words: Count
    outcome: Literal["completed", "incomplete"]
    created_at: Time
    report: ReviewReport


class FindingRecord(Record):
    review_id: Id
    rank: Count
    kind: FindingKind
    severity: Severity
    text: str
    suggestion: str
    canon: str | None
    quotations: Quotations


class DismissalRecord(Record):
    kind: FindingKind
    quotations: Quotations
    created_at: Time


# A review without a report is only the working data of its run.
REVIEWS = Part("reviews", tables.reviews, ReviewRecord, left_out=("snapshot",), only_with="report")
FINDINGS = Part("findings", tables.review_findings, FindingRecord)
DISMISSALS = Part("dismissals", tables.review_dismissals, DismissalRecord)
