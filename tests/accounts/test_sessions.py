import asyncio
import re

import httpx
import pytest
import sqlalchemy as sa

from roomy_core.db import delete, select
from roomy_core.errors import Unauthenticated
from roomy_core.ids import new_id
from roomy_core.tables.accounts import credentials
from roomy_core.tables.manuscript import novels
from roomy_gateway.accounts.bootstrap import FIRST_WORKSPACE, ensure_first_owner
from roomy_gateway.accounts.identity import Identity, may_sign_up
from roomy_gateway.deps import find_credential
from roomy_gateway.settings import GatewaySettings
from tests.support.author import Author, expect
from tests.support.servers import free_port
from tests.support.session import session_of
from tests.support.stack import Process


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


async def test_the_bootstrap_token_ends_with_its_setting_and_the_api_tokens_made_with_it_stay(gateway):
    url = await gateway(bootstrap_token="made-with-echo\n")
    async with Author(url, "made-with-echo") as first, session_of(first) as browser:
        assert (await first.read("/session"))["user"]["name"] == "First owner"
        webhook = expect(await first.post("/tokens", json={"name": "Payments"}), 201)["token"]
        provider = {"oidc_issuer": f"http://127.0.0.1:{free_port()}", "oidc_client_id": "a", "oidc_client_secret": "b"}
        await gateway(public_url=url, **provider)
        assert [(await client.get("/session")).status_code for client in (first, browser)] == [401, 401]
    async with Author(url, webhook) as script:
        user = (await script.read("/session"))["user"]
    async with Author(await gateway(bootstrap_token="set-again"), "set-again") as back:
        assert (await back.read("/session"))["user"] == user


async def test_authentication_is_one_statement(db, author):
    statements = []

    def note(connection, cursor, statement, *_):
        statements.append(statement)

    async with session_of(author) as browser:
        sa.event.listen(db.engine.sync_engine, "before_cursor_execute", note)
        try:
            expect(await browser.get("/nothing"), 404)
        finally:
            sa.event.remove(db.engine.sync_engine, "before_cursor_execute", note)
    assert sum(bool(re.search(r"\b(callers|credentials|members|users)\b", each)) for each in statements) == 1


@pytest.mark.parametrize(
    ("settings", "claims", "welcome"),
    [
        ({}, {"email": "a@press.test", "email_verified": True}, False),
        ({"sign_up": "anyone"}, {}, True),
        ({"sign_up_domains": "press.test"}, {"email": "A@Press.test", "email_verified": "true"}, True),
        ({"sign_up_domains": "press.test"}, {"email": "a@press.test", "email_verified": "false"}, False),
        ({"sign_up_domains": "press.test"}, {"email": "a@press.test"}, False),
        ({"sign_up_domains": "press.test"}, {"email": "a@express.test", "email_verified": True}, False),
    ],
)
def test_who_may_sign_up_without_an_invitation(settings, claims, welcome):
    identity = Identity.of("https://id.test", {"sub": "1", **claims})
    assert may_sign_up(identity, GatewaySettings(service_token="s" * 16, **settings)) == welcome


async def test_a_gateway_alone_needs_only_its_three_settings(new_database, tmp_path):
    port, nobody = free_port(), f"127.0.0.1:{free_port()}"
    needed = {"DATABASE_URL": (await new_database("postgres")).url, "SERVICE_TOKEN": "s" * 16, "BOOTSTRAP_TOKEN": "b"}
    ports = {"PORT": str(port), "ORCHESTRATOR_ADDRESS": nobody, "ROUTER_ADDRESS": nobody}
    environment = {f"ROOMY_{name}": value for name, value in (needed | ports).items()}
    process = Process("gateway", ["serve", "gateway"], environment, tmp_path)
    try:
        await process.start()
        async with Author(f"http://127.0.0.1:{port}", "b") as owner:
            assert (await owner.read("/session"))["operator"]
            await owner.import_novel("Chapter 1\n\nIt rained.")
    finally:
        await process.stop()
