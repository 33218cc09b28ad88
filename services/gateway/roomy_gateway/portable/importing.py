"""Adds an archive's content to a workspace: all of it or none, and never over anything that is there."""

import asyncio
from contextlib import closing
from datetime import datetime
from itertools import islice
from typing import Literal

import orjson
import sqlalchemy as sa
from starlette.datastructures import UploadFile

from roomy_core.db import Tx, insert, select, update
from roomy_core.errors import Conflict
from roomy_core.ids import new_id
from roomy_core.specialists import builtin, roster
from roomy_core.tables.chat import conversations, specialists
from roomy_core.tables.manuscript import novels
from roomy_gateway.chat.specialists import MOST
from roomy_gateway.deps import Principal
from roomy_gateway.novels import books
from roomy_gateway.novels.create import SET_SCENE
from roomy_gateway.novels.offload import LIGHT_BYTES, Job
from roomy_gateway.portable.container import Archive, Limits, path_of
from roomy_gateway.portable.exporting import fingerprint
from roomy_gateway.portable.reading import Destination, read_archive, records
from roomy_gateway.portable.records import OF_A_NOVEL
from roomy_gateway.portable.records.chat import SPECIALISTS
from roomy_gateway.portable.records.manuscript import NOVEL
from roomy_gateway.portable.rules import Row
from roomy_gateway.runs.ending import lock_workspace
from roomy_gateway.shapes import Reply

_WRITES: dict[str, sa.Executable] = {part.name: insert(part.table) for part in OF_A_NOVEL} | {
    "scene_texts": SET_SCENE,
    "conversation_heads": update(conversations).where(conversations.c.id == sa.bindparam("conversation")),
}


class ArrivedNovel(Reply):
    id: str
    title: str
    outcome: Literal["added", "copied", "unchanged"]
    """`copied`: the workspace has this novel in another state, and now has both. `unchanged`: it had the very same."""


class Arrival(Reply):
    novels: list[ArrivedNovel]
    specialists_added: int
    specialists_skipped: list[str]
    """Ids for which the workspace keeps its own, different specialist, or has no room."""


async def import_archive(caller: Principal, upload: UploadFile, limits: Limits) -> Arrival:
    archive = await asyncio.to_thread(Archive, upload.file, limits)
    births = await asyncio.to_thread(_births, archive)
    async with caller.read() as tx:
        plan = {number: await _destination(tx, archive, number, births.get(number)) for number in archive.novels}
    with closing(Job(read_archive)) as job:
        job.put(limits)
        job.put(plan)
        await upload.seek(0)
        await books.put_upload(job, upload)
        job.heavy = archive.unpacked_bytes > LIGHT_BYTES
        batches = await books.run(job)
        try:
            async with caller.write() as tx:
                for name, rows in batches:
                    if name != SPECIALISTS.name:
                        await tx.run_many(_WRITES[name], [_with_json(row) for row in rows])
                # They come last, so the workspace's lock holds up its authors only for a moment.
                added, skipped = await _add_specialists(tx, rows)
                titles = {row.id: row.title for row in await tx.all(select(novels, novels.c.id, novels.c.title))}
        except Conflict:
            detail = "Nothing was imported: an id in the archive is in use by another novel, or by another import."
            raise Conflict("archive_clashes", detail) from None
    arrived = [
        ArrivedNovel.model_validate({"id": each.novel_id, "title": titles[each.novel_id], "outcome": each.outcome})
        for each in plan.values()
        if each.novel_id in titles
    ]
    return Arrival(novels=arrived, specialists_added=added, specialists_skipped=skipped)


def _births(archive: Archive) -> dict[int, datetime]:
    return {
        number: row["created_at"] for number in archive.novels for *_, row in islice(records(archive, NOVEL, number), 1)
    }


async def _destination(tx: Tx, archive: Archive, number: int, birth: datetime | None) -> Destination:
    """A novel is recognised by the microsecond of its creation. Its own id is always new, because caches go by id
    and revision, and an archive can bring back an earlier revision of a deleted novel."""
    kin = await tx.all(select(novels, novels.c.id).filter_by(created_at=birth))
    for (novel_id,) in kin:
        for part in OF_A_NOVEL:
            if await fingerprint(tx, part, novel_id) != archive.fingerprint(path_of(part, number)):
                break
        else:
            return Destination(novel_id, "unchanged")
    return Destination(new_id(), "copied" if kin else "added")


def _with_json(row: Row) -> Row:
    return {name: orjson.Fragment(value) if isinstance(value, bytes) else value for name, value in row.items()}


async def _add_specialists(tx: Tx, rows: list[Row]) -> tuple[int, list[str]]:
    await lock_workspace(tx)
    stored = {row.id: row._mapping for row in await tx.all(select(specialists))}
    room = MOST - len(await roster(tx))
    added, skipped = [], []
    for row in rows:
        own = row["id"] not in builtin()
        if row["id"] not in stored and (room > 0 or not own):
            added.append(row)
            room -= own
        elif row["id"] not in stored or any(stored[row["id"]][field] != value for field, value in row.items()):
            skipped.append(row["id"])
    await tx.add(specialists, *added)
    return len(added), skipped
