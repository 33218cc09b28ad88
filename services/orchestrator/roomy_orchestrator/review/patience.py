"""When to go on past a failed call, and when to stop."""

from roomy_core.errors import CallFailed
from roomy_core.jobs import JobResult
from roomy_orchestrator.runs.batches import OnResult, gather
from roomy_orchestrator.runs.run import Run

# These are about one text. Were they to stop a review, a run of such chapters would keep it from ever ending.
_OF_THE_TEXT = ("cut_off", "unreadable_reply", "broken_reply", "empty_reply", "model_refused", "context_overflow")
_OUTAGES_IN_A_ROW = 8


async def gather_unless_down(run: Run, batch: str, on_result: OnResult | None = None) -> list[JobResult]:
    outages = 0

    def on_ended(_: int, result: JobResult) -> None:
        nonlocal outages
        outages = outages + 1 if result.error and result.error not in _OF_THE_TEXT else 0
        if result.error and outages >= _OUTAGES_IN_A_ROW:
            raise unfinished(result.error, "The model has stopped answering.")

    return await gather(run, batch, "book", on_result=on_result, on_ended=on_ended)


def unfinished(code: str, cause: str) -> CallFailed:
    return CallFailed(code, f"{cause} The chapters read so far are kept; resume the review to go on.")
