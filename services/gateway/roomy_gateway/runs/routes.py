from collections.abc import Awaitable, Callable, Mapping
from typing import Annotated, Any

from fastapi import APIRouter, Header, Response

from roomy_core.db import Tx, select, update
from roomy_core.errors import Conflict
from roomy_core.tables.chat import messages
from roomy_core.tables.runs import OPEN, runs
from roomy_gateway.deps import Caller, Principal
from roomy_gateway.novels.queries import require_novel
from roomy_gateway.reviews import queries as reviews
from roomy_gateway.runs.accept import Admission, IdempotencyKey, admitting
from roomy_gateway.runs.ending import stop
from roomy_gateway.runs.queries import DESCRIBED, calls_of
from roomy_gateway.runs.shapes import RunDetail, RunSummary
from roomy_gateway.runs.stream import open_stream
from roomy_gateway.shapes import Accepted, Limit, Page, latest_first, page
from roomy_gateway.world import extraction

router = APIRouter(tags=["runs"])

WORDS_LEFT: dict[str, Callable[[Principal, Tx, str, Mapping[str, Any]], Awaitable[int]]] = {
    "extraction": extraction.words_left,
    "review": reviews.words_left,
}
"""For the kinds that carry on where they stopped, so that a retry does not pay for the same text twice."""

# As a subquery, so that SQLite starts from the index of open runs.
_IN_PROGRESS = runs.c.id.in_(select(runs, runs.c.id).where(OPEN).correlate(None))
_SUMMARY = (*DESCRIBED, runs.c.created_at, runs.c.ended_at)


@router.get(
    "/runs/{run_id}/events",
    response_class=Response,
    responses={200: {"content": {"text/event-stream": {}}}, 204: {"description": "The client has seen everything"}},
)
async def watch_run(run_id: str, caller: Caller, last_event_id: Annotated[str, Header(max_length=40)] = "") -> Response:
    return await open_stream(caller, run_id, last_event_id)


@router.get("/runs/{run_id}")
async def get_run(run_id: str, caller: Caller) -> RunDetail:
    async with caller.read() as tx:
        run = await tx.get(runs, run_id, *_SUMMARY, runs.c.traceparent)
        calls = await calls_of(tx, run_id)
    return RunDetail(**run._asdict(), trace_id=run.traceparent[3:35] or None, calls=calls)


@router.get("/novels/{novel_id}/runs")
async def list_runs(
    novel_id: str,
    caller: Caller,
    kind: str | None = None,
    in_progress: bool = False,
    limit: Limit = 20,
    cursor: str = "",
) -> Page[RunSummary]:
    """Latest first."""
    query = select(runs, *_SUMMARY).filter_by(novel_id=novel_id)
    if kind:
        query = query.filter_by(kind=kind)
    if in_progress:
        query = query.where(_IN_PROGRESS)
    async with caller.read() as tx:
        await require_novel(tx, novel_id)
        rows = await tx.all(latest_first(query, runs.c.id, cursor, limit))
    return page([RunSummary.model_validate(row) for row in rows], limit, lambda run: run.id)


@router.post("/runs/{run_id}/cancel", status_code=202)
async def cancel_run(run_id: str, caller: Caller) -> Accepted:
    """Any text shown by then is kept, marked as stopped. A run that has ended stays as it is."""
    await stop(caller, run_id)
    return Accepted(run_id=run_id)


@router.post("/runs/{run_id}/retry", status_code=202)
async def retry_run(run_id: str, caller: Caller, idempotency_key: IdempotencyKey = None) -> Accepted:
    """Starts a failed or stopped run's work again, as a new run."""
    async with caller.read() as tx:
        old = await tx.get(runs, run_id, *runs.c["kind", "status", "novel_id", "conversation_id", "input", "words"])
    async with admitting(caller, old.novel_id, old.conversation_id, key=idempotency_key, request=run_id) as admission:
        if old.status not in ("failed", "cancelled"):
            raise Conflict("not_retryable", "Only a run that failed or was stopped can be tried again.")
        left = WORDS_LEFT.get(old.kind)
        words = await left(caller, admission.tx, old.novel_id, old.input) if left else old.words
        await admission.start(old.kind, old.input, words=words)
        if old.conversation_id:
            await _reopen_question(admission, old.input["position"])
    return Accepted(run_id=admission.run_id)


async def _reopen_question(admission: Admission, position: int) -> None:
    tx, here = admission.tx, messages.c.conversation_id == admission.conversation.id
    later = select(messages, messages.c.id).where(here, messages.c.position > position, messages.c.status != "stopped")
    if await tx.first(later.limit(1)):
        raise Conflict("not_retryable", "The conversation has moved on since this question. Ask it again.")
    await tx.run(update(messages).where(here, messages.c.position == position).values(run_id=admission.run_id))
