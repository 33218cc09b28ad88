"""Signing in through a real OpenID provider, and the pages for workspaces, members and tokens."""

import re
from contextlib import AsyncExitStack
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.async_api import expect

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from tests.support.author import eventually
from tests.support.browser import DESKTOP, screenshots
from tests.support.identity import identity_provider
from tests.support.servers import free_port


@pytest.fixture(scope="module")
async def hosted(new_database, routes_file):
    port = free_port()
    with identity_provider(url := f"http://localhost:{port}") as settings:
        settings["operator_emails"] = "Olga@example.org, unverified@example.org"
        async with together(await new_database("sqlite"), LocalBus(), port=port, routes=routes_file, **settings):
            yield url


@pytest.fixture
async def visitor(browser, hosted):
    """`await visitor(address)` is a new browser with no session."""
    async with AsyncExitStack() as stack:

        async def visit(address="/"):
            context = await browser.new_context(base_url=hosted, viewport=DESKTOP, locale="en-GB")
            stack.push_async_callback(context.close)
            page = await context.new_page()
            await page.goto(address)
            return page

        yield visit


async def press(page, name, role="button"):
    await page.get_by_role(role, name=name, exact=True).last.click()


async def sign_in(page, login, button="Sign in"):
    await press(page, button)
    await page.get_by_label("Login").fill(login)
    await press(page, "Continue")


async def session_in(page):
    await page.wait_for_url("**/library")
    return await (await page.request.get("/api/v1/session")).json()


async def test_the_first_owner_signs_in_invites_a_colleague_and_signs_out(visitor):
    olga = await visitor()
    await expect(olga.get_by_role("button", name="Sign in")).to_be_visible()
    await screenshots(olga, "sign-in")
    await sign_in(olga, "olga")
    first = await session_in(olga)
    assert (first["user"]["email"], first["role"], first["operator"]) == ("olga@example.org", "owner", True)

    await olga.goto("/settings/members")
    await press(olga, "Invite someone")
    await press(olga, "Make a link")
    link = await olga.get_by_role("textbox", name="Invitation link").input_value()
    bea = await visitor(link)
    await expect(bea.get_by_text("You are invited to join “olga”")).to_be_visible()
    await screenshots(bea, "invitation")
    await sign_in(bea, "bea", "Sign in to join")
    joined = await session_in(bea)
    assert (joined["workspace"]["id"], joined["role"], joined["operator"]) == (
        first["workspace"]["id"],
        "member",
        False,
    )
    await expect((await visitor(link)).get_by_role("alert")).to_contain_text("has been used")

    await olga.reload()
    await expect(olga.get_by_label("Role of bea")).to_have_value("member")
    await screenshots(olga, "members")
    await olga.goto("/settings/people")
    grant = olga.get_by_role("listitem").filter(has_text="bea@").get_by_role("switch")
    await grant.click()
    await expect(grant).to_be_checked()
    await screenshots(olga, "people")

    await press(bea, "Settings")
    await bea.get_by_role("menuitem", name="Sign out").click()
    await bea.wait_for_url("**/sign-in")
    await press(bea, "Sign in")
    assert (await session_in(bea))["user"] == joined["user"] | {"operator": True}


@pytest.mark.parametrize("login", ["passer-by", "unverified"])
async def test_an_account_at_the_provider_is_not_enough(visitor, login):
    page = await visitor()
    await sign_in(page, login)
    await expect(page.get_by_role("alert")).to_contain_text("You need an invitation")
    assert (await page.request.get("/api/v1/session")).status == 401


async def test_a_sign_in_finishes_only_in_the_browser_that_began_it(visitor):
    mine, other = await visitor(), await visitor()
    await other.request.post("/auth/oidc/start", data={})
    started = (await (await mine.request.post("/auth/oidc/start", data={})).json())["url"]
    assert {"state", "nonce", "code_challenge"} <= set(parse_qs(urlsplit(started).query))
    await other.goto(started)
    await other.get_by_label("Login").fill("olga")
    await press(other, "Continue")
    await expect(other).to_have_url(re.compile("error=sign_in_failed"))
    assert (await other.request.get("/api/v1/session")).status == 401


async def test_a_workspace_is_made_restricted_and_erased_while_a_stale_tab_is_held_back(page, author):
    stale = await page.context.new_page()
    await stale.goto("/settings/tokens")
    await press(stale, "New token")
    await stale.get_by_label("Name").fill("Backups")

    await page.goto("/settings/workspace")
    await press(page, "New workspace")
    await page.get_by_label("Name").fill("Thrillers")
    await press(page, "Create")
    await expect(page.get_by_role("button", name="Switch workspace: Thrillers")).to_be_visible()
    await press(stale, "Create")
    await expect(stale.get_by_text("switched to another workspace").first).to_be_visible()

    await page.goto("/settings/workspace")
    await page.get_by_role("switch", name="Allow every provider").click()
    await expect(page.get_by_role("checkbox").first).to_be_checked()
    await screenshots(page, "workspace")
    for provider in await page.get_by_role("checkbox").all():
        await provider.uncheck()
    await expect(page.get_by_text("No provider is allowed")).to_be_visible()

    async def none_allowed():
        return (await (await page.request.get("/api/v1/workspace")).json())["allowed_providers"] == []

    await eventually(none_allowed)

    await press(page, "Erase workspace…")
    await page.get_by_label("to confirm").fill("Thrillers")
    await press(page, "Erase workspace")
    assert [each["id"] for each in (await session_in(page))["workspaces"]] == [author.workspace_id]


async def test_a_new_token_signs_in_until_it_is_revoked(page, new_page, author):
    await page.goto("/settings/tokens")
    await press(page, "New token")
    await page.get_by_label("Name").fill("Backups")
    await press(page, "Create")
    token = await page.get_by_role("textbox", name="Token").input_value()
    await screenshots(page, "new-token")
    await press(page, "Close")

    other = await new_page(author)
    await other.context.clear_cookies()
    await other.goto("/")
    await other.get_by_label("Token").fill(token)
    await press(other, "Sign in")
    assert (await session_in(other))["confined"]

    await page.get_by_role("listitem").filter(has_text="Backups").get_by_role("button").click()
    await page.get_by_role("dialog").get_by_role("button", name="Revoke").click()
    await expect(page.get_by_role("listitem").filter(has_text="Backups")).to_have_count(0)
    await other.reload()
    await other.wait_for_url("**/sign-in")
