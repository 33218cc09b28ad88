"""Generated from the API's document and the tables, so that a new route or table is covered without a new test."""

import httpx
import pytest
import sqlalchemy as sa

from roomy_core.db import Database, delete, update
from roomy_core.db.engines import APP_ROLE
from roomy_core.ids import new_id
from roomy_core.migrations import migrate
from roomy_core.tables.accounts import callers, workspaces
from roomy_core.tables.manuscript import novels
from roomy_core.tables.schema import metadata
from roomy_gateway.deps import find_credential
from tests.accounts.furniture import SCOPED, fill_every_table, furnish, id_for, ids_of, rows_of
from tests.accounts.operations import OPERATIONS
from tests.support import servers
from tests.support.author import Author, expect

SECRET = "Zanzibar"


async def furnished_author(url, db, secret):
    author = await Author.create(url, db)
    await furnish(author, secret)
    author.ids = await ids_of(db, author)
    return author


@pytest.fixture(scope="module")
async def victim(installation):
    author = await furnished_author(*installation, SECRET)
    await fill_every_table(installation[1], author, SECRET)
    author.ids = await ids_of(installation[1], author)
    yield author
    await author.aclose()


@pytest.fixture
async def intruder(installation, victim):
    """Whatever the test does, the victim's rows must be the same after it."""
    url, db = installation
    before = await rows_of(db, victim.workspace_id)
    author = await furnished_author(url, db, "Timbuktu")
    yield author
    await author.aclose()
    assert await rows_of(db, victim.workspace_id) == before
    assert SECRET not in repr(await rows_of(db, author.workspace_id))


async def check_answers(client, requests, is_right):
    assert requests
    answers = [(operation, await client.request(**request)) for operation, request in requests]
    wrong = [
        f"{operation}: {answer.status_code} {answer.text[:200]}"
        for operation, answer in answers
        if SECRET in answer.text or not is_right(answer.status_code)
    ]
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}, {"Cookie": "roomy_session=wrong"}])
async def test_every_route_refuses_a_caller_without_credentials(victim, headers):
    requests = [(each, each.request(victim.url, victim.ids)) for each in OPERATIONS]
    async with httpx.AsyncClient(headers=headers) as nobody:
        await check_answers(nobody, requests, lambda status: status == 401)


async def test_every_operator_route_refuses_an_owner(victim, intruder):
    requests = [(each, each.request(victim.url, victim.ids)) for each in OPERATIONS if each.for_operators]
    await check_answers(intruder, requests, lambda status: status == 403)


async def test_every_id_of_another_workspace_is_not_found(victim, intruder):
    """A 422 here means that the made-up body fell short: see `operations.BODIES`."""
    requests = []
    for each in OPERATIONS:
        if each.path_ids and not each.for_operators:
            assert all(id_for(name, victim.ids) for name in each.path_ids), f"{each}: see `furniture.NOUNS`"
            requests.append((each, each.request(victim.url, victim.ids | intruder.ids, victim.ids)))
            if len(each.path_ids) > 1:
                last = each.path_ids[-1]
                under_own_parents = intruder.ids | {last: id_for(last, victim.ids)}
                requests.append((each, each.request(victim.url, intruder.ids, under_own_parents)))
    await check_answers(intruder, requests, lambda status: status == 404)


async def test_lists_and_ids_in_a_body_or_query_give_nothing_of_another_workspace(victim, intruder):
    requests = [
        (each, each.request(victim.url, victim.ids, victim.ids | intruder.ids))
        for each in OPERATIONS
        if each.method != "DELETE" and not each.calls_out
    ]
    await check_answers(intruder, requests, lambda status: status < 500)


@pytest.mark.parametrize("by_operator", [False, True])
async def test_erasure_leaves_no_row_in_any_table(installation, intruder, by_operator):
    url, db = installation
    await fill_every_table(db, intruder, "Timbuktu")
    assert all((await rows_of(db, intruder.workspace_id)).values())
    async with await Author.create(url, db, operator=True) as operator:
        client, path = (
            (operator, f"/operator/workspaces/{intruder.workspace_id}") if by_operator else (intruder, "/workspace")
        )
        expect(await client.post(f"{path}/erase", json={"name": "Test"}), 204)
    async with db.engine.connect() as unrestricted:
        everything = repr([(await unrestricted.execute(table.select())).all() for table in metadata.sorted_tables])
    assert intruder.workspace_id not in everything
    assert intruder.owner.user_id not in everything
    expect(await intruder.get("/session"), 401)


def test_only_the_installations_own_tables_lack_a_workspace():
    assert [table.name for table in metadata.sorted_tables if table not in SCOPED and "workspace_id" in table.c] == []


async def test_row_level_security_holds_on_every_table_under_an_owner_who_is_no_superuser(postgres_server):
    import asyncpg

    url, owner = await servers.create_database(postgres_server), f"owner_{new_id()[-12:]}"
    admin = await asyncpg.connect(url)
    await admin.execute(f"""
        DO $$ BEGIN CREATE ROLE {APP_ROLE} NOLOGIN; EXCEPTION WHEN duplicate_object THEN NULL; END $$;
        CREATE ROLE {owner} LOGIN PASSWORD 'owner' IN ROLE {APP_ROLE};
        ALTER DATABASE {url.rpartition("/")[2]} OWNER TO {owner}
    """)
    await admin.close()
    db = Database(f"postgresql://{owner}:owner@{url.rpartition('@')[2]}")
    try:
        await migrate(db)
        async with await Author.create("", db) as victim, await Author.create("", db) as intruder:
            await fill_every_table(db, victim, SECRET)
        assert (await find_credential(db, "token", victim.token)).workspace_id == victim.workspace_id
        for table, rows in (await rows_of(db, victim.workspace_id)).items():
            theirs = table.c.workspace_id == victim.workspace_id
            for workspace_id in (intruder.workspace_id, None):
                async with db.read(workspace_id) as tx:
                    assert await tx.all(sa.select(table).where(theirs)) == [], table.name
            with pytest.raises(sa.exc.DBAPIError, match="row-level security"):
                async with db.write(intruder.workspace_id) as tx:
                    await tx._connection.execute(sa.insert(table), {**rows[0]._mapping, "id": new_id()})
    finally:
        await db.close()


async def test_a_statement_that_forgets_its_workspace_cannot_change_or_erase_another(new_database):
    db = await new_database("postgres")
    async with await Author.create("", db) as other, await Author.create("", db) as careless:
        async with db.write(careless.workspace_id) as tx:
            assert await tx.run(update(workspaces).values(allowed_providers=None)) == 1
            assert await tx.run(delete(workspaces)) == 1
        assert (await find_credential(db, "token", other.token)).workspace_id == other.workspace_id


@pytest.mark.parametrize(
    "statement",
    [
        sa.select(novels.c.title),
        sa.select(novels.alias().c.title),
        sa.select(callers).where(sa.select(novels.c.id).exists()),
        sa.select(sa.func.count()).select_from(workspaces.join(novels)),
        sa.delete(workspaces).returning(workspaces.c.id),
    ],
)
async def test_a_look_across_workspaces_takes_no_table_of_theirs_and_changes_nothing(statement, tmp_path):
    with pytest.raises(TypeError, match="crossing"):
        await Database(f"sqlite:///{tmp_path}/unused.db").peek(statement)
