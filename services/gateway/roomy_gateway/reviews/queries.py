"""Reading reviews, each with the state of its latest run."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from roomy_core.db import Row, Tx, select
from roomy_core.errors import Conflict
from roomy_core.reviews import (
    ReviewStatus,
    read_dismissals,
    same_finding,
)
from roomy_core.tables.reviews import review_findings, reviews
from roomy_core.tables.runs import runs
from roomy_gateway.deps import Principal
from roomy_gateway.novels.queries import require_novel
from roomy_gateway.reviews.shapes import Review, ReviewFinding, ReviewSummary
from roomy_gateway.runs.accept import quote

SUMMARY = (
    *reviews.c["id", "title", "language", "revision", "words", "outcome", "created_at"],
    reviews.c.snapshot.is_not(None).label("has_snapshot"),
)


async def words_left(caller: Principal, tx: Tx, novel_id: str, work: Mapping[str, Any]) -> int:
    """What a run that goes on with this review is priced by."""
    review = await tx.get(reviews, work["review_id"], *SUMMARY, novel_id=novel_id)
    if not review.has_snapshot:
        raise Conflict("review_not_resumable", "This review cannot be resumed. Start a new one.")
    return _unpaid_words(review)


def _unpaid_words(review: Row) -> int:
    """A review is charged when it first has a report, so filling its gaps does not pay for its words again."""
    return 0 if review.outcome else int(review.words)


async def summarise(caller: Principal, tx: Tx, novel_id: str, rows: Sequence[Row]) -> list[ReviewSummary]:
    revision = await require_novel(tx, novel_id)
    query = select(runs, *runs.c["id", "status", "input"]).filter_by(novel_id=novel_id, kind="review")
    latest = {run.input["review_id"]: run for run in await tx.all(query.order_by(runs.c.id))}
    summaries = []
    for row in rows:
        run = latest.get(row.id)
        status = _status(row.outcome, run.status if run else None)
        summary = ReviewSummary(
            **row._asdict(),
            status=status,
            run_id=run.id if run else None,
            resumable=row.has_snapshot and status != "running",
            resume_price=quote(caller, "review", _unpaid_words(row)),
            outdated=row.revision != revision,
        )
        summaries.append(summary)
    return summaries


async def read_review(caller: Principal, novel_id: str, review_id: str) -> Review:
    async with caller.read() as tx:
        row = await tx.get(reviews, review_id, *SUMMARY, reviews.c.report, novel_id=novel_id)
        (summary,) = await summarise(caller, tx, novel_id, [row])
        found = await tx.all(select(review_findings).filter_by(review_id=review_id).order_by(review_findings.c.rank))
        dismissals = await read_dismissals(tx, novel_id)
    findings = await asyncio.to_thread(_with_dismissals, found, dismissals)
    return Review(**dict(summary), report=row.report, findings=findings)


def _with_dismissals(findings: Sequence[Row], dismissals: Sequence[Row]) -> list[ReviewFinding]:
    return [
        ReviewFinding(**row._asdict(), dismissed=any(same_finding(row, dismissal) for dismissal in dismissals))
        for row in findings
    ]


def _status(outcome: ReviewStatus | None, run_status: str | None) -> ReviewStatus:
    if run_status in ("queued", "running"):
        return "running"
    return outcome or ("failed" if run_status == "failed" else "stopped")
