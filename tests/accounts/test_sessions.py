import asyncio

import httpx
import pytest

from roomy_core.db import delete, select
from roomy_core.errors import Unauthenticated
from roomy_core.ids import new_id
from roomy_core.tables.accounts import credentials
from roomy_core.tables.manuscript import novels
from roomy_gateway.accounts.bootstrap import FIRST_WORKSPACE, ensure_first_owner
from roomy_gateway.deps import find_credential
from tests.support.author import expect
from tests.support.session import session_of


async def add_novel(db, author):
    async with db.write(author.workspace_id) as tx:
        await tx.add(novels, {"id": (novel_id := new_id()), "title": "Mine"})
    return novel_id


async def choose(client, novel_id):
    return await client.put("/session/active-novel", json={"novel_id": novel_id})


async def active(client):
    return (await client.read("/session"))["active_novel_id"]


async def test_a_link_opens_a_session_and_signing_out_ends_it(roomy, author):
    async with httpx.AsyncClient(base_url=roomy) as browser:
        refused = await browser.get("/auth/link", params={"token": "wrong"})
        assert (refused.headers["location"], len(browser.cookies)) == ("/sign-in?error=link_invalid", 0)
        opened = await browser.get("/auth/link", params={"token": author.token})
        assert opened.headers["location"] == "/"
        assert {"HttpOnly", "SameSite=lax"} <= set(opened.headers["set-cookie"].split("; "))
        assert expect(await browser.get("/api/v1/session"), 200)["workspace"]["id"] == author.workspace_id
        cookie = {"Cookie": opened.headers["set-cookie"].partition(";")[0]}
        expect(await browser.delete("/api/v1/session"), 204)
        expect(await browser.get("/api/v1/session", headers=cookie), 401)


async def test_the_active_novel_is_per_session_and_restored_in_a_new_one(db, author):
    first, second = await add_novel(db, author), await add_novel(db, author)
    async with session_of(author) as laptop:
        assert await active(laptop) is None
        expect(await choose(laptop, first), 204)
        async with session_of(author) as phone:
            assert await active(phone) == first
            expect(await choose(phone, second), 204)
            assert (await active(laptop), await active(phone)) == (first, second)


async def test_a_deleted_or_foreign_novel_is_never_active(db, author, stranger):
    async with session_of(author) as browser:
        assert expect(await choose(browser, await add_novel(db, stranger)), 404)["code"] == "novel_not_found"
        expect(await choose(browser, await add_novel(db, author)), 204)
        async with db.write(author.workspace_id) as tx:
            await tx.run(delete(novels))
        assert await active(browser) is None


async def test_replicas_make_one_first_owner_and_a_new_token_replaces_the_old(new_database, dialect):
    db = await new_database(dialect)
    await asyncio.gather(*(ensure_first_owner(db, "old") for _ in range(6)))
    before = await find_credential(db, "token", "old")
    await asyncio.gather(*(ensure_first_owner(db, "new") for _ in range(6)))
    after = await find_credential(db, "token", "new")
    assert (after.user_id, after.role, after.operator) == (before.user_id, "owner", True)
    with pytest.raises(Unauthenticated):
        await find_credential(db, "token", "old")
    async with db.read(FIRST_WORKSPACE) as tx:
        assert len(await tx.all(select(credentials))) == 1
