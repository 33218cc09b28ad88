import asyncio
from datetime import timedelta

import pytest

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.db import select, update
from roomy_core.tables.accounts import credentials, invitations, users
from roomy_core.tables.schema import now
from roomy_gateway.accounts.expiry import sweep
from tests.support.author import Author, eventually, expect
from tests.support.chat import held_answer
from tests.support.servers import free_port
from tests.support.session import session_of


async def invite(owner, **options):
    made = expect(await owner.post("/workspace/invitations", json=options), 201)
    return made["id"], {"token": made["url"].partition("#")[2]}


async def new_workspace(client, name="Second"):
    return expect(await client.post("/workspaces", json={"name": name}), 201)["id"]


async def switch(client, workspace_id):
    return await client.put("/session/workspace", json={"workspace_id": workspace_id})


async def new_token(client, **options):
    return expect(await client.post("/tokens", json={"name": "script", **options}), 201)


async def test_each_workspace_keeps_its_own_active_novel(author):
    novel = expect(await author.post("/novels", json={"title": "First"}), 201)
    async with session_of(author) as browser:
        expect(await browser.put("/session/active-novel", json={"novel_id": novel["id"]}), 204)
        expect(await switch(browser, second := await new_workspace(browser)), 204)
        session = await browser.read("/session")
        assert (session["workspace"]["id"], session["active_novel_id"], len(session["workspaces"])) == (second, None, 2)
        expect(await switch(browser, author.workspace_id), 204)
        assert (await browser.read("/session"))["active_novel_id"] == novel["id"]


async def test_a_stale_tab_cannot_write_into_the_other_workspace(author, stranger):
    async with session_of(author) as browser:
        expect(await switch(browser, stranger.workspace_id), 404)
        expect(await switch(browser, await new_workspace(browser)), 204)
        stale = await browser.post("/novels", json={"title": "Lost"}, headers={"Roomy-Workspace": author.workspace_id})
        assert expect(stale, 409)["code"] == "workspace_changed"
        assert (await browser.read("/novels"))["items"] == []
        browser.headers["Roomy-Workspace"] = author.workspace_id
        expect(await switch(browser, author.workspace_id), 204)
        expect(await browser.post("/novels", json={"title": "Kept"}), 201)


async def test_one_person_cannot_multiply_their_limits_with_workspaces(author):
    made = await asyncio.gather(*(author.post("/workspaces", json={"name": "More"}) for _ in range(6)))
    assert sorted(response.status_code for response in made) == [201] * 2 + [403] * 4


async def test_an_invitation_admits_one_person(roomy, db, author):
    _, secret = await invite(author, role="owner")
    assert expect(await author.post(f"{roomy}/auth/invitation", json=secret), 200)["role"] == "owner"
    expect(await author.post("/invitations/accept", json=secret), 200)  # a member's own click does not spend it
    guests = [await Author.create(roomy, db) for _ in range(3)]
    answers = await asyncio.gather(*(guest.post("/invitations/accept", json=secret) for guest in guests))
    await asyncio.gather(*(guest.aclose() for guest in guests))
    assert sorted(answer.status_code for answer in answers) == [200, 404, 404]
    assert [member["role"] for member in (await author.read("/workspace/members"))["items"]] == ["owner", "owner"]


async def test_a_withdrawn_invitation_admits_nobody(author, stranger):
    invitation_id, secret = await invite(author)
    expect(await author.delete(f"/workspace/invitations/{invitation_id}"), 204)
    assert expect(await stranger.post("/invitations/accept", json=secret), 404)["code"] == "invitation_not_found"


async def test_secrets_are_stored_only_as_hashes_and_stop_working_when_they_expire(db, author, stranger):
    _, secret = await invite(author)
    token = (await new_token(author, days=1))["token"]
    async with session_of(author) as browser, Author(author.url, token) as script:
        async with db.write(author.workspace_id) as tx:
            stored = repr([await tx.all(select(table)) for table in (credentials, invitations)])
            for table in (credentials, invitations):
                expiring = update(table).where(table.c.expires_at.is_not(None))
                await tx.run(expiring.values(expires_at=now() - timedelta(seconds=1)))
        assert not any(each in stored for each in (token, secret["token"], browser.cookies["roomy_session"]))
        expect(await browser.get("/session"), 401)
        expect(await script.get("/session"), 401)
        expect(await stranger.post("/invitations/accept", json=secret), 404)
    await sweep(db)
    async with db.read(author.workspace_id) as tx:
        assert [len(await tx.all(select(table))) for table in (credentials, invitations)] == [1, 0]


async def test_revoking_a_token_ends_its_sessions_in_any_workspace(author):
    async with session_of(author) as browser:
        expect(await switch(browser, await new_workspace(browser)), 204)
        [token] = (await author.read("/tokens"))["items"]
        expect(await author.delete(f"/tokens/{token['id']}"), 204)
        expect(await author.get("/session"), 401)
        expect(await browser.get("/session"), 401)


async def test_an_api_token_reaches_one_workspace_and_makes_no_more_tokens(author):
    second = await new_workspace(author)
    async with Author(author.url, (await new_token(author))["token"]) as script, session_of(script) as browser:
        for client in (script, browser):
            assert [each["id"] for each in (await client.read("/session"))["workspaces"]] == [author.workspace_id]
            assert expect(await switch(client, second), 403)["code"] == "sign_in_required"
            expect(await client.post("/tokens", json={"name": "spare"}), 403)


async def test_a_member_shares_the_novels_but_does_not_run_the_workspace(author, colleague):
    expect(await author.post("/novels", json={"title": "Shared"}), 201)
    assert [novel["title"] for novel in (await colleague.read("/novels"))["items"]] == ["Shared"]
    assert [token["name"] for token in (await colleague.read("/tokens"))["items"]] == ["Bea"]
    expect(await colleague.delete(f"/tokens/{(await author.read('/tokens'))['items'][0]['id']}"), 404)
    for refused in (
        await colleague.patch("/workspace", json={"allowed_providers": None}),
        await colleague.post("/workspace/invitations", json={}),
        await colleague.get("/workspace/invitations"),
        await colleague.post("/workspace/erase", json={"name": "Test"}),
        await colleague.patch(f"/workspace/members/{colleague.member_id}", json={"role": "owner"}),
        await colleague.delete(f"/workspace/members/{author.owner.member_id}"),
    ):
        assert expect(refused, 403)["code"] == "owner_only"


async def test_a_removed_member_is_signed_out_and_forgotten(db, author, colleague):
    async with session_of(colleague) as browser:
        user_id = (await browser.read("/session"))["user"]["id"]
        expect(await author.delete(f"/workspace/members/{colleague.member_id}"), 204)
        expect(await browser.get("/session"), 401)
    expect(await colleague.get("/session"), 401)
    async with db.read(None) as tx:
        assert not await tx.first(select(users).filter_by(id=user_id))


async def test_two_owners_cannot_both_step_down(author, colleague):
    mine, theirs = (f"/workspace/members/{each}" for each in (author.owner.member_id, colleague.member_id))
    assert expect(await author.delete(mine), 409)["code"] == "last_owner"
    expect(await author.patch(theirs, json={"role": "owner"}), 204)
    answers = await asyncio.gather(author.patch(mine, json={"role": "member"}), colleague.delete(theirs))
    assert sorted(answer.status_code for answer in answers) == [204, 409]


async def test_a_former_owners_invitations_are_void(author, colleague, stranger):
    expect(await author.patch(f"/workspace/members/{colleague.member_id}", json={"role": "owner"}), 204)
    _, secret = await invite(colleague, role="owner")
    expect(await author.patch(f"/workspace/members/{colleague.member_id}", json={"role": "member"}), 204)
    expect(await stranger.post("/invitations/accept", json=secret), 404)


@pytest.mark.parametrize("allowed", [["lab", "mistral"], [], None])
async def test_allowed_providers_survive_a_rename(author, allowed):
    expect(await author.patch("/workspace", json={"allowed_providers": ["other"]}), 200)
    expect(await author.patch("/workspace", json={"allowed_providers": allowed}), 200)
    workspace = expect(await author.patch("/workspace", json={"name": " Atelier "}), 200)
    assert (workspace["name"], workspace["allowed_providers"]) == ("Atelier", allowed)


async def test_an_operator_grants_the_role_but_cannot_drop_their_own(roomy, db, author):
    async with await Author.create(roomy, db, operator=True) as operator:
        expect(await operator.patch(f"/operator/users/{author.owner.user_id}", json={"operator": True}), 204)
        assert (await author.read("/session"))["operator"]
        expect(await author.patch(f"/operator/users/{author.owner.user_id}", json={"operator": False}), 409)
        expect(await author.patch(f"/operator/users/{operator.owner.user_id}", json={"operator": False}), 204)
        expect(await operator.get("/operator/users"), 403)


async def test_after_an_erasure_the_browser_is_in_its_other_workspace(author):
    async with session_of(author) as browser:
        expect(await switch(browser, await new_workspace(browser)), 204)
        assert expect(await browser.post("/workspace/erase", json={"name": "second"}), 422)["code"] == "wrong_name"
        expect(await browser.post("/workspace/erase", json={"name": "Second"}), 204)
        assert [each["id"] for each in (await browser.read("/session"))["workspaces"]] == [author.workspace_id]


async def test_erasing_the_first_workspace_does_not_lock_its_owner_out(gateway):
    async with Author(await gateway(bootstrap_token="first"), "first") as owner:
        expect(await owner.post("/novels", json={"title": "Gone"}), 201)
        expect(await owner.post("/workspace/erase", json={"name": "Roomy"}), 204)
        assert (await owner.read("/novels"))["items"] == []


async def test_text_goes_only_to_allowed_providers(author, provider):
    chat = await author.new_chat(await author.import_novel("Chapter 1\n\nIt rained."))
    offered = [each["name"] for each in (await author.read("/workspace/providers"))["items"]]
    expect(await author.patch("/workspace", json={"allowed_providers": []}), 200)
    assert (await chat.ask("Did it rain?")).outcome != "success"
    assert provider.requests == []
    expect(await author.patch("/workspace", json={"allowed_providers": offered}), 200)
    assert (await chat.ask("Did it rain?")).outcome == "success"


async def test_erasure_closes_the_connection_to_the_provider(author, provider):
    provider.script = lambda _: held_answer(None)
    chat = await author.new_chat(await author.import_novel("Chapter 1\n\nIt rained."))
    await author.watch(await chat.send("Did it rain?"), until=lambda events: events.text)
    expect(await author.post("/workspace/erase", json={"name": "Test"}), 204)
    await eventually(provider.requests[0].closed.is_set)


async def test_the_search_service_can_be_allowed_too(db, author, routes_file):
    search = {"search": "searxng", "search_url": f"http://127.0.0.1:{free_port()}"}
    async with together(db, LocalBus(), routes=routes_file, **search) as url, Author(url, author.token) as owner:
        offered = (await owner.read("/workspace/providers"))["items"]
    assert [each["name"] for each in offered if each["search"]] == ["searxng"]


async def test_an_api_token_cannot_let_anyone_else_in(roomy, db, author):
    async with await Author.create(roomy, db, operator=True) as operator:
        token = (await new_token(operator))["token"]
    async with Author(roomy, token) as script:
        for refused in (
            await script.post("/workspace/invitations", json={"role": "owner"}),
            await script.patch(f"/operator/users/{author.owner.user_id}", json={"operator": True}),
        ):
            assert expect(refused, 403)["code"] == "sign_in_required"


@pytest.mark.parametrize("erased", [False, True])
async def test_an_owner_cannot_lock_a_guest_out_of_the_guests_own_workspace(author, colleague, erased):
    own = await new_workspace(colleague)
    theirs = (await colleague.read("/tokens"))["items"][0]["id"]
    assert expect(await author.delete(f"/tokens/{theirs}"), 403)["code"] == "sign_in_token"
    if erased:
        expect(await author.post("/workspace/erase", json={"name": "Test"}), 204)
    else:
        expect(await author.delete(f"/workspace/members/{colleague.member_id}"), 204)
    session = await colleague.read("/session")
    assert [each["id"] for each in (session["workspace"], *session["workspaces"])] == [own, own]


async def test_what_a_restore_would_undo_is_in_the_log(author, colleague, caplog):
    caplog.set_level("INFO", "roomy_gateway.accounts.audit")
    token_id = expect(await author.post("/tokens", json={"name": "Backups"}), 201)["id"]
    expect(await author.delete(f"/tokens/{token_id}"), 204)
    expect(await author.delete(f"/workspace/members/{colleague.member_id}"), 204)
    expect(await author.post("/workspace/erase", json={"name": "Another"}), 422)
    expect(await author.post("/workspace/erase", json={"name": "Test"}), 204)
    here = author.workspace_id
    done = (f"revoked token {token_id}", f"removed member {colleague.member_id}", f"erased workspace {here}")
    logged = [record.message for record in caplog.records if record.name.endswith(".audit")]
    assert logged == [f"user {author.owner.user_id} {each}, in workspace {here}" for each in done]
