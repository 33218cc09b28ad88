"""Whole books on their way in and out: feeding a job from an upload or from the database, and running it."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast

import sqlalchemy as sa
from starlette.datastructures import UploadFile

from roomy_core.db import Row, Tx, select
from roomy_core.manuscript import OutlineChapter, read_outline
from roomy_core.tables.manuscript import scene_versions, scenes
from roomy_gateway.documents.model import ChapterKind
from roomy_gateway.novels.create import BATCH_BYTES, BATCH_ROWS
from roomy_gateway.novels.offload import Job
from roomy_gateway.novels.packed import StoredChapter, StoredScene
from roomy_gateway.novels.queries import OFFICIAL, RAW_PARAGRAPHS
from roomy_gateway.novels.tasks import CHUNK_BYTES

# Each thread waits for one process, so this bounds the memory that books can take at once.
_HEAVY = ThreadPoolExecutor(2, "books")
_TEXTS = select(scenes, scenes.c.id, scenes.c.title, scenes.c.words, scene_versions.c.origin, RAW_PARAGRAPHS).join(
    scene_versions, OFFICIAL
)


async def run(job: Job) -> Iterator[Any]:
    return await asyncio.get_running_loop().run_in_executor(_HEAVY if job.heavy else None, job.run)


async def put_upload(job: Job, file: UploadFile) -> None:
    def copy() -> None:
        job.put(file.filename or "")
        chunk = file.file.read(CHUNK_BYTES)
        # An archive's size says nothing of what it unpacks to.
        job.heavy |= chunk.startswith(b"PK")
        while chunk:
            job.put(chunk)
            chunk = file.file.read(CHUNK_BYTES)
        job.put(b"")

    await asyncio.to_thread(copy)


async def put_chapters(job: Job, tx: Tx, novel_id: str) -> None:
    async for batch in read_in_batches(tx, novel_id, _TEXTS):
        for chapter, rows in batch:
            stored = [StoredScene(*row) for row in rows]
            job.put(StoredChapter(chapter.id, chapter.title, cast(ChapterKind, chapter.kind), chapter.part, stored))


async def read_in_batches(
    tx: Tx, novel_id: str, query: sa.Select[*tuple[Any, ...]]
) -> AsyncIterator[list[tuple[OutlineChapter, list[Row]]]]:
    """A few chapters at a time, in reading order, each with its scenes as `query` selects them."""
    query = query.where(scenes.c.id.in_(sa.bindparam("ids", expanding=True)))
    for batch in _batches(await read_outline(tx, novel_id)):
        ids = [scene.id for chapter in batch for scene in chapter.scenes]
        rows: dict[str, Row] = {}
        for start in range(0, len(ids), BATCH_ROWS):
            rows |= {row.id: row for row in await tx.all(query, ids=ids[start : start + BATCH_ROWS])}
        yield [(chapter, [rows[scene.id] for scene in chapter.scenes]) for chapter in batch]


def _batches(outline: list[OutlineChapter]) -> Iterator[list[OutlineChapter]]:
    batch, size = [], 0
    for chapter in outline:
        batch.append(chapter)
        size += sum(scene.characters for scene in chapter.scenes)
        if size > BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch
