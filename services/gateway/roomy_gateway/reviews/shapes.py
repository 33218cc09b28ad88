"""Reviews as the API gives them."""

from datetime import datetime

from pydantic import Field

from roomy_core.reviews import (
    FindingKind,
    Quotation,
    ReviewReport,
    ReviewStatus,
    Severity,
)
from roomy_gateway.shapes import Reply


class ReviewSummary(Reply):
    id: str
    title: str = Field(description="The novel's, in the snapshot")
    language: str
    words: int
    created_at: datetime
    status: ReviewStatus
    run_id: str | None = Field(description="Its latest run; null for an imported review")
    resumable: bool
    resume_price: int | None = Field(description="In credits; null when they are off")
    outdated: bool = Field(description="The manuscript has changed since the snapshot")


class ReviewFinding(Reply):
    id: str
    rank: int
    kind: FindingKind
    severity: Severity
    text: str
    suggestion: str
    canon: str | None = Field(description="For the kind `world`, the fact that the text departs from")
    quotations: list[Quotation]
    dismissed: bool


class Review(ReviewSummary):
    report: ReviewReport | None
    findings: list[ReviewFinding]
