"""One batch of model calls, planned once however often the run is resumed."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from roomy_core.errors import CallFailed
from roomy_core.jobs import JobRequest, JobResult
from roomy_orchestrator.extraction.asking import Task
from roomy_orchestrator.runs.batches import OnResult, gather, plan
from roomy_orchestrator.runs.run import Run

Planner = Callable[[], Awaitable[tuple[Any, Sequence[JobRequest]]]]

_FAILURES_IN_A_ROW = 8


async def planned(run: Run, batch: str, task: Task, planner: Planner) -> Any:
    """The planner gives the requests and a JSON note of what they are for. This returns the note."""
    if (stored := await run.recall(batch)) is not None:
        return stored["note"]
    note, requests = await planner()
    async with run.write() as tx:
        await run.remember(tx, batch, {"note": note})
        await plan(run, tx, batch, requests, task.context)
    return note


async def read_all(run: Run, batch: str, on_result: OnResult | None = None) -> list[JobResult]:
    """A few failures leave gaps for the next run. With no model answering, there is no use in going on."""
    failures = 0

    def on_ended(_: int, result: JobResult) -> None:
        nonlocal failures
        failures = failures + 1 if result.error else 0
        if failures >= _FAILURES_IN_A_ROW:
            raise _gave_up(result)

    results = await gather(run, batch, "book", on_result=on_result, on_ended=on_ended)
    if results and all(result.error for result in results):
        raise _gave_up(results[0])
    return results


def _gave_up(result: JobResult) -> CallFailed:
    detail = "The model gave no usable reading. What was read so far is kept; run the extraction again to go on."
    return CallFailed(result.error or "call_failed", detail)
