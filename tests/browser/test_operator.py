from datetime import timedelta

from playwright.async_api import expect

from roomy_core.tables.schema import now
from roomy_router.routes.sources import HOSTED
from tests.browser.chatting import box, finished, open_chat, send
from tests.support.browser import chromium_path, screenshots, watched_page
from tests.support.operating import install, record_calls, spare
from tests.support.provider import Reply
from tests.support.router import KEY

__all__ = ["install", "spare"]


async def test_an_operator_changes_a_route_and_reads_the_charts(install, new_page, provider, spare):
    operator = await install(provider.routes(spare))
    page = await new_page(operator)
    await page.goto("/settings/models")
    await page.get_by_role("button", name="Change Chat").click()
    primary, fallback = (page.get_by_role("group", name=name) for name in ("Primary", "Fallback"))
    provider.script = lambda _: Reply(status=404)
    await primary.get_by_role("button", name="Test").click()
    await expect(primary).to_contain_text('has no model "scripted"')
    await fallback.get_by_role("button", name="Test").click()
    await expect(fallback).to_contain_text("It answered in")
    await primary.get_by_label("Provider").select_option("spare")
    await primary.get_by_label("Model").fill("large")
    await page.get_by_role("button", name="Save").click()
    await expect(page.get_by_role("alert")).to_contain_text("Choose a fallback from another provider")
    await screenshots(page, "operator-route")
    await fallback.get_by_label("Provider").select_option("")
    await page.get_by_role("button", name="Save").click()
    await expect(page.get_by_role("list", name="Changes")).to_contain_text(
        "lab/scripted + spare/scripted → spare/large"
    )
    await expect(page.get_by_role("list", name="Health")).to_contain_text("1 failure in a row (unknown_model)")
    await screenshots(page, "operator-models")

    calls = [
        {
            "scope": scope,
            "started_at": now() - timedelta(days=n % 7),
            "fallback": n % 5 == 0,
            "latency_ms": pace + 40 * n,
        }
        for scope, count, pace in (("chat", 46, 900), ("structure", 18, 4000))
        for n in range(count)
    ]
    await record_calls(operator.db, operator.workspace_id, *calls)
    await page.get_by_role("link", name="Usage").click()
    await expect(page.get_by_role("figure", name="Cost")).to_contain_text("> $16.00")
    await screenshots(page, "operator-usage")
    await page.get_by_role("tab", name="Provider").click()
    await expect(page.get_by_role("row", name="spare")).to_contain_text("Unpriced")


async def test_an_author_goes_from_the_trial_model_to_their_own(
    install, new_page, provider, spare, tmp_path, monkeypatch
):
    for table in HOSTED.values():
        monkeypatch.setitem(table, "base_url", spare.url)
    author = await install(personal=True, trial=True, data_dir=tmp_path)
    page = await new_page(author)
    await open_chat(page, author)
    await expect(page.get_by_role("note")).to_contain_text("about 6 GB")
    await expect(page.get_by_role("button", name="Dictate")).to_have_count(0)
    await screenshots(page, "connect-trial")
    await page.get_by_role("link", name="Review").click()
    await page.get_by_role("button", name="Start a review").click()
    await expect(page.get_by_role("dialog")).to_contain_text("can take hours")
    await screenshots(page, "connect-slow")
    await page.keyboard.press("Escape")
    await page.get_by_role("link", name="Chat").click()
    await page.get_by_role("link", name="Connect a model").click()
    await page.get_by_label("Where the model runs").select_option("mistral")
    await expect(page.get_by_role("note")).to_contain_text("will be sent to Mistral")
    spare.script = lambda _: Reply(status=401)
    await page.get_by_label("API key").fill(KEY)
    await page.get_by_role("button", name="Test and connect").click()
    await expect(page.get_by_role("alert")).to_contain_text("did not accept the key")

    await page.get_by_label("Where the model runs").select_option("local")
    await expect(page.get_by_label("API key")).to_have_value("")
    await page.get_by_label("Address").fill(provider.url)
    await page.get_by_label("Context window").fill("32768")
    await page.get_by_role("button", name="List models").click()
    await expect(page.get_by_label("Model", exact=True)).to_have_value("scripted")
    await page.get_by_role("button", name="Test and connect").click()
    await expect(page.get_by_text("Chat now uses local/scripted.")).to_be_visible()
    await screenshots(page, "connect")
    await page.get_by_role("link", name="Go to the chat").click()
    await expect(box(page)).to_be_visible()
    await expect(page.get_by_text("about 6 GB")).to_have_count(0)
    await send(page, "Who is Mara?")
    await finished(page)

    provider.script = lambda _: Reply(status=401)
    await send(page, "And Tobias?")
    await page.get_by_role("alert").get_by_role("link", name="Open the model settings").click()
    await page.get_by_role("button", name="Disconnect").click()
    await page.get_by_role("dialog").get_by_role("button", name="Disconnect").click()
    await expect(page.get_by_text("Chat now uses the small trial model.")).to_be_visible()


async def test_credits_are_granted_spent_and_explained(install, new_page, provider):
    operator = await install(provider.routes(), credits=True)
    page = await new_page(operator)
    await open_chat(page, operator)
    await send(page, "Who is Mara?")
    await expect(page.get_by_role("alert")).to_contain_text("This needs 1 credit, and you have 0.")
    await expect(box(page)).to_have_value("Who is Mara?")
    await screenshots(page, "credits-refusal")

    await page.get_by_role("link", name="0 credits").click()
    await page.get_by_role("link", name="Balances").click()
    await page.get_by_role("button", name="Grant credits to Test").click()
    await page.get_by_label("Credits", exact=True).fill("50")
    await page.get_by_label("Last day of use").fill("2999-06-30")
    await page.get_by_label("Note").fill("Welcome")
    await page.get_by_role("button", name="Grant", exact=True).click()
    await expect(page.get_by_role("cell", name="50", exact=True)).to_be_visible()
    await screenshots(page, "operator-balances")

    await page.get_by_role("link", name="Chat").click()
    await send(page, "Who is Mara?")
    await finished(page)
    await page.get_by_role("link", name="49 credits").click()
    await expect(page.get_by_text("49 left of 50")).to_be_visible()
    history = page.get_by_role("list", name="History").get_by_role("listitem")
    await expect(history).to_contain_text(["Charged: A question in Chat", "Added"])
    await expect(history).to_have_count(2)
    await screenshots(page, "credits")


async def test_dictation_fills_the_chat_box(install, browser, provider):
    author = await install(provider.routes() + '[scopes.transcription]\nprimary = "lab/whisper"\n')
    fake = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    async with (
        await browser.browser_type.launch(executable_path=chromium_path(), args=fake) as with_microphone,
        watched_page(with_microphone, author.url, author.token) as page,
    ):
        await open_chat(page, author)
        await box(page).fill("Tell me:")
        await page.get_by_role("button", name="Dictate").click()
        await page.get_by_role("button", name="Discard the recording").click()
        provider.script = lambda _: Reply(status=500)
        await page.get_by_role("button", name="Dictate").click()
        await expect(page.get_by_role("button", name="Finish dictating")).to_be_visible()
        await screenshots(page, "dictation")
        # A recording is empty until the microphone has run for a moment, and nothing tells a page when.
        await page.wait_for_timeout(1000)
        await page.get_by_role("button", name="Finish dictating").click()
        await expect(page.get_by_role("button", name="Send the recording again")).to_be_visible()
        provider.script = lambda _: "who is Mara?"
        await page.get_by_role("button", name="Send the recording again").click()
        await expect(box(page)).to_have_value("Tell me: who is Mara?")
    assert [request.body["file"][:4] for request in provider.requests] == [b"\x1aE\xdf\xa3"] * 2
