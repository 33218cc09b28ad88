import asyncio

import pytest
import sqlalchemy as sa

from roomy_core.db import NOW, select, update
from roomy_core.errors import NotFound
from roomy_core.ids import new_id
from roomy_core.tables.manuscript import novels


async def add_novel(db, author):
    async with db.write(author.workspace_id) as tx:
        await tx.add(novels, {"id": (novel_id := new_id()), "title": "Mine"})
    return novel_id


async def test_scoped_queries_miss_other_workspaces(db, author, stranger):
    novel_id = await add_novel(db, author)
    async with db.write(stranger.workspace_id) as tx:
        assert await tx.run(update(novels).values(title="Taken")) == 0
        with pytest.raises(NotFound) as refusal:
            await tx.get(novels, novel_id)
    assert refusal.value.code == "novel_not_found"


async def test_row_level_security_stops_an_unscoped_query(db, author, stranger):
    await add_novel(db, author)
    async with db.read(stranger.workspace_id) as tx:
        assert bool(await tx.all(sa.select(novels))) == db.is_sqlite


async def test_a_cancelled_transaction_rolls_back_and_frees_its_connection(db, author):
    written = asyncio.Event()

    async def write_and_hang():
        async with db.write(author.workspace_id) as tx:
            await tx.add(novels, {"id": new_id(), "title": "Never"})
            written.set()
            await asyncio.Event().wait()

    task = asyncio.create_task(write_and_hang())
    await written.wait()
    task.cancel()
    await asyncio.wait([task])
    async with db.write(author.workspace_id) as tx:
        assert await tx.all(select(novels)) == []


async def test_times_come_back_in_utc(db, author):
    novel_id = await add_novel(db, author)
    async with db.read(author.workspace_id) as tx:
        row = await tx.get(novels, novel_id, novels.c.created_at, NOW.label("clock"))
    assert row.created_at.timestamp() == pytest.approx(row.clock, abs=60)


def test_ids_sort_in_order_of_creation():
    ids = [new_id() for _ in range(10_000)]
    assert ids == sorted(set(ids))
