"""An editorial operation. It stores a result, and never touches the manuscript."""

import asyncio
from typing import Any

from roomy_core.db import Tx
from roomy_core.editorial.markup import without_markup
from roomy_core.editorial.results import Part, store_result
from roomy_core.errors import CallFailed
from roomy_core.grounding import Citation
from roomy_orchestrator.context import check_answer
from roomy_orchestrator.editorial.desk import Desk
from roomy_orchestrator.editorial.drafting import draft
from roomy_orchestrator.editorial.reports import report
from roomy_orchestrator.editorial.revising import revise
from roomy_orchestrator.runs import Run, Save

_REPORTS = ("analyse", "summarise")
_MOST_SHRINK = 4


async def editorial(run: Run) -> Save:
    desk = await Desk.open(run)
    parts = await asyncio.to_thread(
        lambda: [Part.of(each.scene_id, each.version_id, each.tokens, each.span) for each in desk.sources]
    )

    async def store(tx: Tx, parts: list[Part], **columns: Any) -> dict[str, Any]:
        request = {key: run.input[key] for key in ("operation", "target", "chapter_id", "title", "instruction")}
        columns |= {"novel_id": run.novel_id, "run_id": run.id, "notices": sorted(desk.notices)}
        return {"result_id": await store_result(tx, parts, **request, **columns)}

    stopped: dict[str, Any] = {}

    async def save_stopped(tx: Tx) -> dict[str, Any] | None:
        """The author may read what there is, but there is nothing to accept."""
        return await store(tx, parts, status="stopped", **stopped) if stopped.get("text") else None

    run.on_stop = save_stopped
    outcome: dict[str, Any] = {}
    try:
        outcome = {"parts": parts} | await _work_within_limits(desk)
    finally:
        # A stop wins however late it comes.
        shown = stopped["text"] = without_markup(run.shown).strip()
        if shown == outcome.get("text"):
            stopped["citations"] = outcome["citations"]
        else:
            stopped["citations"] = await _quotations(desk, shown) if desk.operation in _REPORTS else []
    return lambda tx: store(tx, **outcome)


async def _work_within_limits(desk: Desk) -> dict[str, Any]:
    while True:
        try:
            return await _work(desk)
        except CallFailed as error:
            if error.code not in ("cut_off", "context_overflow") or desk.shrink >= _MOST_SHRINK:
                raise
            # What was cut off is thrown away and done again in smaller pieces. Finished pieces are stored.
            desk.shrink *= 2
            desk.run.discard_text()


async def _work(desk: Desk) -> dict[str, Any]:
    if desk.operation not in _REPORTS:
        return {"status": "proposed", "parts": await (draft if desk.operation == "draft" else revise)(desk)}
    text, contributions = await report(desk)
    citations = await _quotations(desk, text)
    return {"status": "completed", "text": text, "contributions": contributions, "citations": citations}


async def _quotations(desk: Desk, text: str) -> list[Citation]:
    citations = await check_answer(desk.book, {}, text, question=desk.run.input["instruction"], as_of_chapter_id=None)
    return [each for each in citations if each["kind"] == "quotation"]
