"""A new draft of a novel. The file is sent twice, to preview and to apply, so no gateway holds it in between."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import Annotated, Any

from fastapi import APIRouter, Query, UploadFile

from roomy_core.errors import Conflict
from roomy_core.limits import UPLOAD_BYTES
from roomy_gateway.deps import Caller, Principal
from roomy_gateway.novels import books, queries
from roomy_gateway.novels.draft_plan import DraftChapter, DraftScene, PlannedChapter
from roomy_gateway.novels.layout import Layout
from roomy_gateway.novels.offload import Job
from roomy_gateway.novels.shapes import ImportNotice
from roomy_gateway.novels.tasks import read_draft
from roomy_gateway.shapes import Reply

router = APIRouter(prefix="/novels/{novel_id}/draft")


class DraftChanges(Reply):
    revision: int
    unchanged: int
    words_before: int
    words_after: int
    chapters: list[DraftChapter]
    scenes: list[DraftScene]
    report: list[ImportNotice]


class AppliedDraft(DraftChanges):
    flagged_fact_ids: list[str]


@router.post("/preview", max_body_size=UPLOAD_BYTES)
async def preview_draft(caller: Caller, novel_id: str, file: UploadFile) -> DraftChanges:
    """What applying this file would change. Nothing is saved."""
    with closing(Job(read_draft)) as job:
        revision, results = await _compare(caller, novel_id, file, job)
        return DraftChanges.model_validate(vars(next(results)) | {"revision": revision})


@router.post("", max_body_size=UPLOAD_BYTES)
async def apply_draft(
    caller: Caller,
    novel_id: str,
    file: UploadFile,
    revision: Annotated[
        int | None, Query(description="The preview's. 409 `novel_changed` if it is out of date.")
    ] = None,
) -> AppliedDraft:
    """Matched scenes keep their ids and histories, and scenes that the file lacks go to the cuts."""
    with closing(Job(read_draft)) as job:
        compared, results = await _compare(caller, novel_id, file, job)
        changes = next(results)
        async with caller.write() as tx:
            layout = await Layout.open(tx, novel_id, "draft")
            if layout.revision != compared + 1 or revision not in (None, compared):
                raise Conflict("novel_changed", "The novel has changed since the comparison. Compare the draft again.")
            await _arrange(layout, results)
            flagged = await layout.save()
    return AppliedDraft.model_validate(vars(changes) | {"revision": layout.revision, "flagged_fact_ids": flagged})


async def _compare(caller: Principal, novel_id: str, file: UploadFile, job: Job) -> tuple[int, Iterator[Any]]:
    await books.put_upload(job, file)
    async with caller.read() as tx:
        revision = await queries.require_novel(tx, novel_id)
        await books.put_chapters(job, tx, novel_id)
    return revision, await books.run(job)


async def _arrange(layout: Layout, planned: Iterable[PlannedChapter]) -> None:
    old = {chapter.id: chapter for chapter in layout.chapters}
    layout.chapters = []
    for plan in planned:
        if plan.id is None:
            chapter = layout.new_chapter(None, plan.title, plan.kind, plan.part)
        else:
            chapter = old[plan.id]
            chapter.title, chapter.part, chapter.scenes = plan.title, plan.part, []
            layout.chapters.append(chapter)
        for scene in plan.scenes:
            if scene.id is not None:
                chapter.scenes.append(scene.id)
                layout.scene_titles[scene.id] = scene.title
                if scene.text:
                    await layout.rewrite(scene.id, scene.text)
            elif scene.text:
                await layout.new_scene(chapter, None, scene.text)
