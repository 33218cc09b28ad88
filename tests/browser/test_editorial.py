import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.chatting import direct, finished, send
from tests.editorial.assistant import Assistant, proofreader, sent
from tests.support.browser import screenshots
from tests.support.provider import Reply

STORY = """# The Dark Lamp

The lamp had been dark for three nights when Mara Venn climbed teh tower. She counted the steps as her father had, \
aloud, and lost count at the same place that she always lost it.

At the top she found the glass whole and the wick dry. *Nobody has been here*, she thought, and then she saw the cup.

It stood on the sill, where the keeper never left it.

Below, the tide was turning.

A gull landed on the rail and looked at her.

She did not look back at it.

It flew off.

The wind dropped.

“I don’t beleive it,” she said. Nobody had recieved a word from him since the spring.

* * *

Tobias Reed waited on the quay with his arm in a sling. He would not say who had cut him.
"""


def rewriter(request):
    text = proofreader(request).replace(" that she always lost it", "").replace("and then she saw", "until she noticed")
    return text.replace("\n\nIt stood on the sill, where the keeper never left it.", " It was still warm.")


@pytest.fixture
async def assistant(author, provider, page):
    provider.script = proofreader
    return await Assistant.open(author, STORY)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def test_a_rewrite_is_worked_through_by_keyboard(page, assistant, provider):
    gate, before = asyncio.Event(), await assistant.text()
    provider.script = lambda request: Reply(rewriter(request), hold_at=200, gate=gate, chunk_size=50)
    await page.goto(f"{assistant.base}/manuscript")
    await page.get_by_role("textbox", name="Scene 1").click()
    await button(page, "Editorial Assistant").click()
    await page.get_by_text("Smoother, in your voice").click()
    await page.get_by_label("Your wishes").fill("Drier.")
    await screenshots(page, "editorial-start")
    await button(page, "Start").click()
    await expect(page.get_by_role("article")).to_contain_text("climbed the tower")
    await screenshots(page, "editorial-running")
    gate.set()

    position = page.locator(".ed-bar").get_by_role("status")
    await expect(position).to_contain_text("1 of 8")
    await expect(button(page, "3 unchanged paragraphs")).to_be_visible()
    await screenshots(page, "editorial-proposal")
    for key in "araku":
        await page.keyboard.press(key)
    await page.reload()
    await expect(position).to_contain_text("3 of 8")
    for key in ("ArrowRight", "j", "j", "j", "a"):
        await page.keyboard.press(key)
    await screenshots(page, "editorial-deciding")
    assert await assistant.text() == before
    await page.keyboard.press("Control+Enter")
    await expect(page.get_by_role("dialog")).to_contain_text("5 changes are still undecided")
    await page.get_by_role("dialog").get_by_role("button", name="Apply 2 changes").click()
    await expect(page.get_by_role("note")).to_contain_text("2 changes are now in the manuscript")
    assert await assistant.text() == before.replace("teh", "the").replace("beleive", "believe")
    await button(page, "Open in the manuscript").click()
    await expect(page.get_by_role("textbox", name="Scene 1")).to_contain_text("climbed the tower")


async def test_a_selection_is_proofread_and_a_later_edit_is_kept(page, assistant, provider):
    await page.goto(f"{assistant.base}/manuscript")
    await page.get_by_text("Nobody had recieved").click(click_count=3)
    await button(page, "Editorial Assistant").click()
    await button(page, "Start").click()
    await expect(button(page, "Accept all")).to_be_visible()
    assert sent(provider.requests[0]).startswith("“I don’t beleive it,”")
    await assistant.edit("recieved", "had")
    edited = await assistant.text()
    await button(page, "Accept all").click()
    await expect(page.get_by_role("article")).to_contain_text("1 change no longer fits")
    assert await assistant.text() == edited
    await screenshots(page, "editorial-edited")
    async with page.expect_download() as saving:
        await button(page, "Export to Word, with tracked changes").click()
    assert (await saving.value).suggested_filename.endswith(".docx")
    await button(page, "Apply 1 change").click()
    await expect(page.get_by_role("note")).to_contain_text("1 change is now in the manuscript")
    assert await assistant.text() == edited.replace("beleive", "believe")


async def test_a_chapter_is_analysed_after_a_failure(page, assistant, provider):
    def script(request):
        if request.schema:
            return {"specialists": [{"id": "medicine", "task": "Would such a cut need a sling?"}]}
        if "Your task" in request.last:
            return "Only if a tendon was cut."
        return (
            '**What works.** "Below, the tide was turning" holds the pause. But "the moon hung like a coin" is tired.'
        )

    provider.script = lambda _: Reply("No.", status=400)
    await page.goto(f"{assistant.base}/assistant")
    await screenshots(page, "editorial-empty")
    await button(page, "New task").click()
    await page.get_by_text("What works, and what does not").click()
    await page.get_by_role("dialog").get_by_role("button", name="Start").click()
    await expect(button(page, "Try again")).to_be_visible()
    provider.script = script
    await button(page, "Try again").click()
    await page.get_by_text("Would such a cut need a sling?").click()
    await expect(page.get_by_text("Only if a tendon was cut.")).to_be_visible()
    await expect(page.get_by_text("not in the text")).to_be_visible()
    await screenshots(page, "editorial-analysis")
    await page.get_by_role("link", name="Below, the tide was turning", exact=True).click()
    await expect(page.get_by_role("textbox", name="Scene 1")).to_be_visible()


async def test_a_chat_answer_is_carried_over_by_a_click(page, assistant, provider):
    answer = "Mara rows out alone, and finds the boat."
    provider.script = lambda request: direct(answer) if request.schema else "She rowed.\n\nThe boat was *empty*."
    await page.goto(f"{assistant.base}/chat")
    await send(page, "What next?")
    await finished(page)
    await button(page, "Use this answer").click()
    await page.get_by_role("menuitem", name="Propose it for a scene").click()
    await screenshots(page, "editorial-carry")
    await expect(button(page, "See the proposal")).not_to_have_css("font-weight", "400")
    await button(page, "See the proposal").click()
    await expect(page.locator("ins")).to_have_text(answer)

    await page.go_back()
    await button(page, "Use this answer").click()
    await page.get_by_role("menuitem", name="Use as a chapter’s brief").click()
    await expect(page.get_by_role("textbox", name="Brief")).to_have_value(answer)
    await page.get_by_label("Title (optional)").fill("The Boat")
    await button(page, "Start").click()
    await expect(button(page, "Add to the manuscript")).to_be_visible()
    await screenshots(page, "editorial-draft")
    await button(page, "Add to the manuscript").click()
    await button(page, "Open in the manuscript").click()
    await expect(page.get_by_role("textbox", name="Scene 1")).to_contain_text("The boat was empty.")
    assert answer not in await assistant.text()
