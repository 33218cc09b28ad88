"""A workspace with one of everything in it, for tests that are generated from the API's document or the tables."""

import sqlalchemy as sa

from roomy_core.db import select
from roomy_core.ids import new_id
from roomy_core.tables.schema import is_scoped, metadata, now
from tests.support.author import expect

SCOPED = [table for table in metadata.sorted_tables if is_scoped(table)]

# For a table whose made-up row would break a constraint, or would set a service to work.
ROWS = {"runs": {"status": "completed"}}
# For a parameter that is not named NOUN_id after its table's noun: the noun that it means.
NOUNS = {}


async def furnish(author, secret):
    """Real objects, made through the API. A noun that is added here gets its routes fuzzed past their 404."""

    async def post(path, **body):
        response = await author.post(path, json=body)
        assert response.is_success, response.text
        return response.json()

    chapters = "".join(
        f"Chapter {n}\n\nAnna hid the key in {secret}.\n\n* * *\n\nIt rained.\n\nIt froze.\n\n" for n in (1, 2, 3)
    )
    novel = await author.import_novel(chapters, f"{secret}.txt")
    base = f"/novels/{novel['id']}"
    for name in ("Anna", secret):
        await post(f"{base}/entities", kind="character", name=name, facts=[{"text": secret}, {"text": "Tall."}])
    expect(await author.delete(f"{base}/scenes/{novel['chapters'][-1]['scenes'][-1]['id']}"), 200)
    await (await author.new_chat(novel)).ask(f"Where is {secret}?")
    scene_id = novel["chapters"][0]["scenes"][0]["id"]
    for path, work in (("editorial/runs", {"operation": "rewrite", "scene_id": scene_id}), ("reviews", {})):
        assert (await author.watch((await post(f"{base}/{path}", **work))["run_id"])).outcome == "success"
    await post("/workspace/invitations", note=secret)


async def rows_of(db, workspace_id):
    async with db.read(workspace_id) as tx:
        return {table: await tx.all(select(table).order_by(table.c.id)) for table in SCOPED}


async def ids_of(db, author):
    """The id of one object of each kind, by the name that a parameter gives it."""
    ids = {table.info["noun"]: rows[0].id for table, rows in (await rows_of(db, author.workspace_id)).items() if rows}
    ids |= {"workspace": author.workspace_id, "user": author.owner.user_id}
    return {f"{noun}_id": row_id for noun, row_id in ids.items()} | {
        name: ids[noun] for name, noun in NOUNS.items() if noun in ids
    }


def id_for(name, ids):
    """`from_chapter_id` and `chapter_ids` both want a chapter."""
    return next((ids[key] for key in ids if f"_{name.removesuffix('s')}".endswith(f"_{key}")), None)


async def fill_every_table(db, author, secret):
    """Makes up a row for each table that is still empty, so that a new table needs no line here."""
    async with db.write(author.workspace_id) as tx:
        for table in SCOPED:
            if await tx.first(select(table)):
                continue
            row = {"id": new_id()}
            for column in table.c:
                target = next((key.column for key in column.foreign_keys), None)
                if column.primary_key or column.default is not None or (column.nullable and target is None):
                    continue
                row[column.name] = (
                    _made_up(column, secret) if target is None else await tx.scalar(select(target.table, target))
                )
            await tx.add(table, row | ROWS.get(table.name, {}))


def _made_up(column, secret):
    kinds = {sa.Boolean: False, sa.Integer: 1, sa.Float: 1.0, sa.DateTime: now(), sa.JSON: [], sa.LargeBinary: b""}
    kind = getattr(column.type, "impl_instance", column.type)
    return next((value for each, value in kinds.items() if isinstance(kind, each)), f"{secret} {new_id()}")
