"""Having the workers consult the chosen specialists."""

from collections.abc import Mapping, Sequence
from typing import Any

from roomy_core import events
from roomy_core.jobs import JobRequest, JobResult, SharedContext, context_name
from roomy_core.specialists import Specialist
from roomy_orchestrator.context import Book, mark_inventions
from roomy_orchestrator.runs import Run, gather, plan
from roomy_orchestrator.specialists.choice import Consultation
from roomy_orchestrator.specialists.opinions import Opinion

_BATCH = "specialists"


async def store_plan(
    run: Run,
    scope: str,
    question: str,
    consultations: Sequence[Consultation],
    available: Mapping[str, Specialist],
    context: SharedContext,
    note: object,
) -> None:
    """`note` is JSON, which `stored_plan` gives to later attempts."""
    requests = [
        JobRequest(
            scope=scope,
            name=f"{run.kind}_specialist",
            role=each.id,
            prompt=each.task,
            specialist=available[each.id],
            question=question,
        )
        for each in consultations
    ]
    async with run.write() as tx:
        await run.remember(tx, _BATCH, note)
        await plan(run, tx, _BATCH, requests, context)


async def stored_plan(run: Run) -> tuple[Any, SharedContext] | None:
    if (note := await run.recall(_BATCH)) is None:
        return None
    return note, SharedContext(**await run.recall(context_name(_BATCH)))


async def consult(
    run: Run, consultations: Sequence[Consultation], book: Book, question: str, as_of_chapter_id: str | None = None
) -> list[Opinion]:
    """Carries out the stored plan. What the opinions quote is checked before an author or a synthesis relies on it."""
    if not consultations:
        return []

    def on_sent(position: int) -> None:
        run.log.add(events.specialist_started(run.id, consultations[position].id, consultations[position].task))

    def on_ended(position: int, result: JobResult) -> None:
        run.log.add(events.specialist_ended(run.id, consultations[position].id, None if result.error else result.text))

    with run.step("specialists"):
        results = await gather(run, _BATCH, "chat", on_sent=on_sent, on_ended=on_ended)
        for result in results:
            result.text = await mark_inventions(book, result.text, question=question, as_of_chapter_id=as_of_chapter_id)
    return list(map(Opinion, consultations, results))
