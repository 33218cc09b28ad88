"""One batch of model calls, planned once however often the run is resumed."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from roomy_core.errors import CallFailed
from roomy_core.jobs import JobRequest, JobResult
from roomy_core.llm import UNUSABLE_FORM
from roomy_orchestrator.runs import OnResult, Run, gather, plan
from roomy_orchestrator.whole_book.tasks import Task

Planner = Callable[[], Awaitable[tuple[Any, Sequence[JobRequest]]]]

# These are about one text. Were they to end a run, a stretch of such texts would end every later run at the same place.
_OF_THE_TEXT = (*UNUSABLE_FORM, "empty_reply", "model_refused", "context_overflow")
_OUTAGES_IN_A_ROW = 8


async def planned(run: Run, batch: str, task: Task, planner: Planner) -> Any:
    """The planner gives the requests and a JSON note of what they are for. This returns the note."""
    if (stored := await run.recall(batch)) is not None:
        return stored["note"]
    note, requests = await planner()
    async with run.write() as tx:
        await run.remember(tx, batch, {"note": note})
        await plan(run, tx, batch, requests, task.context)
    return note


async def gather_unless_down(run: Run, batch: str, on_result: OnResult | None = None) -> list[JobResult]:
    """Failures leave gaps for a later run. With no model answering, there is no use in going on."""
    outages = 0

    def on_ended(_: int, result: JobResult) -> None:
        nonlocal outages
        outages = outages + 1 if result.error and result.error not in _OF_THE_TEXT else 0
        if result.error and outages >= _OUTAGES_IN_A_ROW:
            raise unfinished(result.error, "The model has stopped answering.")

    return await gather(run, batch, "book", on_result=on_result, on_ended=on_ended)


def unfinished(code: str, cause: str) -> CallFailed:
    return CallFailed(code, f"{cause} What was read so far is kept, and the next try goes on from there.")
