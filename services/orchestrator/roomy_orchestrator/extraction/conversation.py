"""Reading the messages of a conversation that no earlier run has read."""

import asyncio
from typing import Any

from roomy_core.db import delete
from roomy_core.evidence import locate
from roomy_core.jobs import JobRequest, JobResult
from roomy_core.summaries import unread_messages
from roomy_core.tables.chat import conversations
from roomy_core.tables.world import conversation_readings
from roomy_orchestrator.extraction.findings import read_findings
from roomy_orchestrator.extraction.proposals import Proposer
from roomy_orchestrator.runs import Run
from roomy_orchestrator.whole_book.stages import gather_unless_down, planned
from roomy_orchestrator.whole_book.tasks import Task, cut

_SPEAKERS = {"user": "Author", "assistant": "Editor"}


async def read_conversation(run: Run, task: Task, conversation_id: str) -> list[JobResult]:
    note = await planned(run, "messages", task, lambda: _plan(run, task, conversation_id))
    results = await gather_unless_down(run, "messages")
    replies = [(result.text, text) for result, text in zip(results, note["texts"], strict=True) if not result.error]
    if not replies or await run.recall("messages.saved"):
        return results
    found = await asyncio.to_thread(lambda: [read_findings(*each) for each in replies])
    async with run.read() as tx:
        evidence = await locate(tx, run.novel_id, {claim.quote for each in found for claim in each.claims} - {""})
    proposer = Proposer(run.novel_id, run.id, "conversation")
    run.output_shown = True
    async with run.write() as tx:
        await tx.get(conversations, conversation_id, conversations.c.id)
        for findings in found:
            await proposer.save(tx, findings, evidence)
        if len(replies) == len(results):
            await tx.run(delete(conversation_readings).filter_by(id=conversation_id))
            row = {"id": conversation_id, "conversation_id": conversation_id, "last_position": note["last_position"]}
            await tx.add(conversation_readings, row)
        await run.remember(tx, "messages.saved", True)
    return results


async def _plan(run: Run, task: Task, conversation_id: str) -> tuple[dict[str, Any], list[JobRequest]]:
    async with run.read() as tx:
        rows = await unread_messages(tx, run.novel_id, conversation_id)
    transcript = "\n\n".join(f"{_SPEAKERS[row.role]}: {row.text}" for row in rows)
    texts = [transcript[start:end] for start, end in cut(transcript, task.room)]
    note = {"texts": texts, "last_position": rows[-1].position if rows else None}
    return note, [task.request(conversation=text) for text in texts]
