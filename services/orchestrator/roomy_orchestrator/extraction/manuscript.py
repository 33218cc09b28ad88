"""Reading the scenes that are new or have changed. Each passage is saved as it arrives, so no ending loses it."""

import asyncio
from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Any

import sqlalchemy as sa

from roomy_core.db import Row, Tx, delete, select
from roomy_core.evidence import Evidence
from roomy_core.jobs import JobRequest, JobResult
from roomy_core.manuscript import read_outline
from roomy_core.quotes import Quotable
from roomy_core.summaries import read_readings, unread_scenes
from roomy_core.tables.manuscript import scenes
from roomy_core.tables.world import scene_readings
from roomy_orchestrator.extraction.findings import Findings, read_findings
from roomy_orchestrator.extraction.proposals import Proposer
from roomy_orchestrator.runs import Run
from roomy_orchestrator.whole_book.stages import gather_unless_down, planned
from roomy_orchestrator.whole_book.tasks import Task, cut

_SCENES_AT_ONCE = 200


async def read_manuscript(run: Run, task: Task) -> list[JobResult]:
    note = await planned(run, "passages", task, lambda: _plan(run, task))
    proposer = Proposer(run.novel_id, run.id, "manuscript")

    async def on_result(tx: Tx, position: int, result: JobResult) -> None:
        scene_id, start, end, digest = note["passages"][position]
        if result.error:
            return
        await proposer.lock(tx)
        # The scene may have been edited, moved or deleted since. A passage that has changed waits for the next run.
        passage = sa.func.substr(scenes.c.text, start + 1, end - start).label("passage")
        query = select(scenes, scenes.c.id, scenes.c.chapter_id, passage).filter_by(id=scene_id)
        scene = await tx.first(query)
        if scene is None or _digest(scene.passage) != digest:
            return
        findings, evidence = await asyncio.to_thread(_check, result.text, scene)
        await proposer.save(tx, findings, evidence, scene_id)
        await _record(tx, run.novel_id, scene_id, note["scenes"][scene_id], {digest: findings.summary})
        if not run.output_shown:
            run.output_shown = True
            await run.fence(tx)

    return await gather_unless_down(run, "passages", on_result)


async def _plan(run: Run, task: Task) -> tuple[dict[str, Any], list[JobRequest]]:
    async with run.read() as tx:
        outline, readings = await read_outline(tx, run.novel_id), await read_readings(tx, run.novel_id)
    unread = [scene.id for chapter in outline for scene in unread_scenes(chapter, readings)]
    order = {scene_id: index for index, scene_id in enumerate(unread)}
    note: dict[str, Any] = {"scenes": {}, "passages": []}
    requests: list[JobRequest] = []

    def add(rows: Sequence[Row]) -> None:
        for scene in rows:
            read = dict(readings[scene.id].passages) if scene.id in readings else {}
            spans = {_digest(scene.text[start:end]): (start, end) for start, end in cut(scene.text, task.room)}
            note["scenes"][scene.id] = {"revision": scene.revision, "digests": list(spans)}
            for digest, (start, end) in spans.items():
                if digest not in read:
                    note["passages"].append([scene.id, start, end, digest])
                    requests.append(task.request(passage=scene.text[start:end].strip()))

    for at in range(0, len(unread), _SCENES_AT_ONCE):
        async with run.read() as tx:
            rows = await tx.all(
                select(scenes, *scenes.c["id", "revision", "text"]).where(
                    scenes.c.id.in_(unread[at : at + _SCENES_AT_ONCE])
                )
            )
        await asyncio.to_thread(add, sorted(rows, key=lambda row: order[row.id]))
    # An edit that was undone, or that only cut the end of a scene, leaves nothing to read.
    if settled := note["scenes"].keys() - {passage[0] for passage in note["passages"]}:
        async with run.write() as tx:
            for scene in await tx.all(select(scenes, scenes.c.id).where(scenes.c.id.in_(settled))):
                await _record(tx, run.novel_id, scene.id, note["scenes"][scene.id], {})
    return note, requests


async def _record(tx: Tx, novel_id: str, scene_id: str, scene: Mapping[str, Any], read: Mapping[str, str]) -> None:
    gone = delete(scene_readings).filter_by(id=scene_id).returning(scene_readings.c.passages)
    summaries = dict(await tx.scalar(gone) or ()) | dict(read)
    passages = [[digest, summaries[digest]] for digest in scene["digests"] if digest in summaries]
    revision = scene["revision"] if len(passages) == len(scene["digests"]) else 0
    row = {"id": scene_id, "novel_id": novel_id, "scene_id": scene_id, "revision": revision, "passages": passages}
    await tx.add(scene_readings, row)


def _check(reply: str, scene: Row) -> tuple[Findings, dict[str, Evidence]]:
    findings, text = read_findings(reply, scene.passage), Quotable(scene.passage)
    return findings, {
        claim.quote: Evidence(scene.passage[span[0] : span[1]], scene.id, scene.chapter_id)
        for claim in findings.claims
        if (span := text.find(claim.quote))
    }


def _digest(text: str) -> str:
    return blake2b(text.strip().encode(), digest_size=8).hexdigest()
