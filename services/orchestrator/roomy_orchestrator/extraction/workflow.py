"""The extraction run: read, summarise, then compare with the canon."""

import sqlalchemy as sa

from roomy_core import world
from roomy_core.db import Tx, select, update
from roomy_core.tables.manuscript import novels
from roomy_core.tables.world import entities, facts
from roomy_orchestrator.extraction import asking
from roomy_orchestrator.extraction.conflicts import find_conflicts
from roomy_orchestrator.extraction.conversation import read_conversation
from roomy_orchestrator.extraction.manuscript import read_manuscript
from roomy_orchestrator.extraction.summaries import Notes, save_summaries, summarise
from roomy_orchestrator.runs import Run, Save
from roomy_orchestrator.whole_book.stages import unfinished
from roomy_orchestrator.whole_book.tasks import SCOPE


async def extraction(run: Run) -> Save:
    async with run.read() as tx:
        language = (await tx.get(novels, run.novel_id, novels.c.language)).language
    limits = await run.services.router.limits(SCOPE)
    conversation_id = run.input.get("conversation_id")
    with run.step("reading"):
        if conversation_id:
            task = asking.reading_task("conversation", language, limits)
            results = await read_conversation(run, task, conversation_id)
        else:
            results = await read_manuscript(run, asking.reading_task("passage", language, limits))
    failures = [result.error for result in results if result.error]
    if failures and len(failures) == len(results):
        raise unfinished(failures[0], "The model gave no usable reading.")
    notes: Notes = {}
    if not conversation_id:
        with run.step("summarising"):
            notes = await summarise(run, asking.summary_task(language, limits))
    with run.step("comparing"):
        conflicts = await find_conflicts(run, asking.conflicts_task(limits))

    async def save(tx: Tx) -> dict[str, int]:
        if conflicts:
            await world.touch(tx, run.novel_id)
            await tx.run_many(
                update(facts).where(facts.c.id == sa.bindparam("fact")),
                [{"fact": new, "conflicts_with_id": canon} for new, canon in conflicts.items()],
            )
        return {
            "passages": len(results) - len(failures),
            "failed_passages": len(failures),
            "entities": await _proposed(tx, run, entities),
            "facts": await _proposed(tx, run, facts),
            "conflicts": len(conflicts),
            "summaries": await save_summaries(tx, run.novel_id, notes),
        }

    return save


async def _proposed(tx: Tx, run: Run, table: sa.Table) -> int:
    origin = "conversation" if run.input.get("conversation_id") else "manuscript"
    # Ids sort by time, so the rows of this run are those after its own id.
    query = select(table, sa.func.count()).filter_by(novel_id=run.novel_id, origin=origin).where(table.c.id > run.id)
    return int(await tx.scalar(query))
