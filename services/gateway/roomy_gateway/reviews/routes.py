import asyncio
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field

from roomy_core.db import delete, select
from roomy_core.errors import Conflict
from roomy_core.ids import new_id
from roomy_core.tables.reviews import reviews
from roomy_core.tables.runs import runs
from roomy_gateway.deps import Caller
from roomy_gateway.downloads import MEDIA_TYPES, attachment
from roomy_gateway.novels.queries import require_novel
from roomy_gateway.reviews import findings
from roomy_gateway.reviews.queries import SUMMARY, read_review, summarise, words_left
from roomy_gateway.reviews.shapes import Review, ReviewSummary
from roomy_gateway.reviews.snapshot import lock_story, read_story, take_snapshot, words_of
from roomy_gateway.runs.accept import IdempotencyKey, admitting, quote
from roomy_gateway.runs.ending import ending_runs
from roomy_gateway.shapes import Accepted, Limit, Page, Reply, latest_first, page

router = APIRouter(prefix="/novels/{novel_id}/reviews", tags=["reviews"])
router.include_router(findings.router)

# For each chapter: the instructions; and at most, the reply together with its later readings.
_ASKING_TOKENS = 600
_NOTE_TOKENS = 1600
_CHARACTERS_PER_TOKEN = 4


class ReviewEstimate(Reply):
    chapters: int
    words: int
    tokens: int = Field(description="A rough count, read and written together")
    price: int | None = Field(description="In credits; null when they are off")


@router.get("/estimate")
async def estimate_review(novel_id: str, caller: Caller) -> ReviewEstimate:
    async with caller.read() as tx:
        await require_novel(tx, novel_id)
        story = await read_story(tx, novel_id)
    words = sum(map(words_of, story))
    sizes = (sum(scene.characters for scene in chapter.scenes) // _CHARACTERS_PER_TOKEN for chapter in story)
    tokens = sum(size + _ASKING_TOKENS + min(size, _NOTE_TOKENS) for size in sizes)
    return ReviewEstimate(chapters=len(story), words=words, tokens=tokens, price=quote(caller, "review", words))


@router.post("", status_code=202)
async def start_review(novel_id: str, caller: Caller, idempotency_key: IdempotencyKey = None) -> Accepted:
    """Takes the snapshot. The review is then first in the list, and the run's result names it too."""
    review_id = new_id()
    async with admitting(caller, novel_id, key=idempotency_key, request="review") as admission:
        story = await lock_story(admission.tx, novel_id)
        await admission.start("review", {"review_id": review_id}, words=sum(map(words_of, story)))
        await take_snapshot(admission.tx, review_id, novel_id, story)
    return Accepted(run_id=admission.run_id)


@router.get("")
async def list_reviews(novel_id: str, caller: Caller, limit: Limit = 50, cursor: str = "") -> Page[ReviewSummary]:
    """Latest first."""
    query = select(reviews, *SUMMARY).filter_by(novel_id=novel_id)
    async with caller.read() as tx:
        rows = await tx.all(latest_first(query, reviews.c.id, cursor, limit))
        return page(await summarise(caller, tx, novel_id, rows), limit, lambda review: review.id)


@router.get("/{review_id}")
async def get_review(novel_id: str, review_id: str, caller: Caller) -> Review:
    return await read_review(caller, novel_id, review_id)


@router.post("/{review_id}/resume", status_code=202)
async def resume_review(
    novel_id: str, review_id: str, caller: Caller, idempotency_key: IdempotencyKey = None
) -> Accepted:
    """Goes on with a failed, stopped or incomplete review, on the same snapshot. No chapter is read twice."""
    async with admitting(caller, novel_id, key=idempotency_key, request=review_id) as admission:
        work = {"review_id": review_id}
        await admission.start("review", work, words=await words_left(caller, admission.tx, novel_id, work))
    return Accepted(run_id=admission.run_id)


@router.delete("/{review_id}", status_code=204)
async def delete_review(novel_id: str, review_id: str, caller: Caller) -> None:
    """Stops it if it is in progress. What was marked as deliberate stays so."""
    its_own = runs.c.input["review_id"].as_string() == review_id
    async with ending_runs(caller, runs.c.novel_id == novel_id, runs.c.kind == "review", its_own) as tx:
        await tx.get(reviews, review_id, reviews.c.id, novel_id=novel_id)
        await tx.run(delete(reviews).filter_by(id=review_id))


@router.get(
    "/{review_id}/export",
    response_class=Response,
    responses={200: {"content": {MEDIA_TYPES["docx"]: {}, MEDIA_TYPES["md"]: {}}}},
)
async def export_review(
    novel_id: str,
    review_id: str,
    caller: Caller,
    format: Literal["docx", "md"] = "docx",  # noqa: A002
) -> Response:
    from roomy_gateway.reviews.export import write_review

    review = await read_review(caller, novel_id, review_id)
    if review.report is None:
        raise Conflict("review_not_finished", "This review has no report yet.")
    data = await asyncio.to_thread(write_review, review, review.report, format)
    name = f"{review.title[:80]} {review.created_at.date()}"
    return Response(data, media_type=MEDIA_TYPES[format], headers=attachment(name, format))
