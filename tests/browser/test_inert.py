import asyncio

from playwright.async_api import expect

from tests.browser.chatting import answers, box, direct, finished, questions, send

SCRIPT = "<script>document.body.remove()</script><img src=x onerror=document.body.remove()>"
ACTIVE = "main :is(script, img, iframe, math, a[href^=http], a[href^=javascript])"


async def test_text_from_authors_and_models_is_shown_as_written_and_does_nothing(page, author, provider):
    # The scripted provider's port is another origin, so the page's watcher would catch a request to it.
    lines = [
        "<<Vieni>> disse. <b>Tom &amp; Jerry</b> <!-- aside -->",
        SCRIPT,
        f"![secret]({provider.url}/leak.png?q=secret) [click](javascript:alert(1)) <{provider.url}> {provider.url}",
        f"[ref]: {provider.url}/leak",
        "$5 now, $10 later, ~3 or ~4 days, 2 * 3 * 4",
    ]
    text = "\n\n".join(lines)
    novel = await author.import_novel(f"Chapter 1\n\nIt began.\n\n{lines[0]}\n\n{SCRIPT}\n")
    await author.patch(f"/novels/{novel['id']}", json={"title": SCRIPT})
    await author.post(f"/novels/{novel['id']}/entities", json={"kind": "character", "name": SCRIPT})
    gate = asyncio.Event()
    provider.script = lambda _: direct(text, hold_after="3 * 4", gate=gate)

    await page.goto(f"/novels/{novel['id']}/chat")
    await expect(page.get_by_role("heading", name=SCRIPT)).to_be_visible()
    await box(page).fill("@")
    await expect(page.get_by_role("listbox")).to_have_text(SCRIPT)
    await page.get_by_role("button", name="Manuscript beside the chat").click()
    await expect(page.get_by_role("complementary").locator("p")).to_have_text(["It began.", *lines[:2]])
    await send(page, text)
    await expect(answers(page).locator("p")).to_have_text(lines)
    await expect(page.locator(ACTIVE)).to_have_count(0)

    gate.set()
    await finished(page)
    await expect(questions(page)).to_have_text([text])
    await expect(answers(page).locator("p")).to_have_text(lines)
    await expect(page.locator(ACTIVE)).to_have_count(0)
