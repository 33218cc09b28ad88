"""Accepting and rejecting a proposed version. Acceptance is the Assistant's only way into the manuscript."""

import asyncio
from collections.abc import Sequence

from fastapi import APIRouter

from roomy_core.db import Row, Tx, select, update
from roomy_core.errors import Conflict, Invalid
from roomy_core.tables.editorial import editorial_results
from roomy_core.tables.manuscript import scenes
from roomy_gateway.deps import Caller
from roomy_gateway.editorial.shapes import Acceptance, Applied
from roomy_gateway.editorial.stored import StoredPart, read_result
from roomy_gateway.novels import queries
from roomy_gateway.novels.layout import Layout
from roomy_gateway.novels.packed import PackedScene, pack_scene
from roomy_gateway.novels.versions import make_official

router = APIRouter(prefix="/results/{result_id}")

Texts = list[tuple[StoredPart, PackedScene]]


@router.post("/accept")
async def accept_proposal(novel_id: str, result_id: str, caller: Caller, body: Acceptance | None = None) -> Applied:
    """All of the chosen changes are applied or none is. 409 `scene_changed` if a scene has been edited since."""
    body = body or Acceptance()
    async with caller.read() as tx:
        result, parts = await read_result(tx, novel_id, result_id)
    if result.status != "proposed":
        raise _not_open()
    chosen = set(range(result.changes) if body.changes is None else body.changes)
    if not chosen or max(chosen) >= result.changes:
        raise Invalid("no_such_change", f"Choose among this proposal's {result.changes} changes, numbered from 0.")
    parts = [part for part in parts if not chosen.isdisjoint(part.numbers)]
    if not body.only_fitting and any(part.state != "current" for part in parts):
        detail = "The text has changed since this proposal was made, so nothing was applied."
        raise Conflict("scene_changed", detail)
    applied, texts = await asyncio.to_thread(_texts, parts, chosen)
    if not applied:
        raise Conflict("nothing_fits", "The text of each of these changes has been edited since. Nothing was applied.")
    async with caller.write() as tx:
        await queries.lock(tx, novel_id)
        await _decide(tx, result_id, status="accepted", applied=applied)
        flagged: list[str] = []
        if result.operation == "draft":
            scene_ids = await _add_chapter(tx, result, texts)
        else:
            scene_ids = [str(part.scene_id) for part, _ in texts]
            for scene_id, (part, text) in zip(scene_ids, texts, strict=True):
                saved = await make_official(
                    tx, novel_id, scene_id, text, origin="proposal", base_version_id=part.official_id
                )
                flagged += saved.flagged_fact_ids
    return Applied(applied=applied, skipped=sorted(chosen - {*applied}), scene_ids=scene_ids, flagged_fact_ids=flagged)


@router.post("/reject", status_code=204)
async def reject_proposal(novel_id: str, result_id: str, caller: Caller) -> None:
    """It stays in the list, to be read."""
    async with caller.write() as tx:
        await tx.get(editorial_results, result_id, editorial_results.c.id, novel_id=novel_id)
        await _decide(tx, result_id, status="rejected")


async def _decide(tx: Tx, result_id: str, **values: object) -> None:
    if not await tx.run(update(editorial_results).filter_by(id=result_id, status="proposed").values(values)):
        raise _not_open()


def _not_open() -> Conflict:
    return Conflict("not_proposed", "This is not an open proposal: it is a report, unfinished, or already decided.")


def _texts(parts: Sequence[StoredPart], chosen: set[int]) -> tuple[list[int], Texts]:
    applied: list[int] = []
    texts: Texts = []
    for part in parts:
        if fitting := chosen.intersection(part.fitting()):
            applied += sorted(fitting)
            texts.append((part, pack_scene(part.proposal.text(fitting))))
    return applied, texts


async def _add_chapter(tx: Tx, result: Row, texts: Texts) -> list[str]:
    """After the chapter that the author chose, or else the last numbered one. If that one is empty, into it."""
    layout = await Layout.open(tx, result.novel_id, "proposal")
    numbered = [each for each in layout.chapters if each.kind == "chapter"] or layout.chapters
    chapter = next((each for each in layout.chapters if each.id == result.chapter_id), numbered[-1])
    if await tx.first(select(scenes, scenes.c.id).where(scenes.c.chapter_id == chapter.id, scenes.c.words > 0)):
        chapter = layout.new_chapter(layout.chapters.index(chapter) + 1, result.title, "chapter", chapter.part)
    chapter.title = result.title or chapter.title
    # An empty scene is filled and not replaced, since its history may hold text.
    scene_ids = chapter.scenes[: len(texts)]
    for scene_id, (_, text) in zip(scene_ids, texts, strict=False):
        await layout.rewrite(scene_id, text)
    scene_ids += [await layout.new_scene(chapter, None, text) for _, text in texts[len(scene_ids) :]]
    await layout.save()
    await tx.run(update(editorial_results).filter_by(id=result.id).values(chapter_id=chapter.id))
    return scene_ids
