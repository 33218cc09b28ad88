"""Chat on an author's own server with a small window."""

import asyncio

import pytest
from playwright.async_api import expect

from tests.browser.chatting import STORY, direct, finished, open_chat, send
from tests.support.browser import screenshots
from tests.support.chat import consulting, panel
from tests.support.operating import install

__all__ = ["install"]


@pytest.fixture
async def author(install, provider):
    return await install(provider.routes(context_window=4096).replace("kind =", "small_model = true\nkind ="))


async def test_its_wait_is_explained_and_it_is_not_called_the_trial_model(page, author, provider):
    gate = asyncio.Event()

    async def slowly(_):
        await gate.wait()
        return direct("The keeper's daughter.")

    provider.script = slowly
    await open_chat(page, author)
    await send(page, "Who is Mara?")
    await expect(page.get_by_role("progressbar", name="The model is reading")).to_be_visible()
    await expect(page.get_by_text("trial model")).to_have_count(0)
    gate.set()
    await finished(page)


async def test_only_the_loss_of_what_the_author_chose_is_a_warning(page, author):
    novel = await open_chat(page, author, STORY + "\nThe tide came in, and the tide went out again.\n" * 400)
    await author.patch(f"/novels/{novel['id']}", json={"style_notes": "Keep it plain. " * 500})
    await send(page, "Who is Mara?")
    reading = page.get_by_role("button", name="What was read")
    await expect(reading).to_contain_text("abridged")
    await reading.click()
    await expect(page.get_by_role("note")).to_contain_text("part of the style notes")
    await send(page, "What happens in chapter 2?")
    await expect(reading.nth(1)).to_contain_text("Not everything fitted")
    await screenshots(page, "chat-shortfall")


async def test_it_chooses_one_specialist_and_the_author_as_many_as_they_like(page, author, provider):
    provider.script = panel(consulting("history"))
    await open_chat(page, author)
    opinions = page.get_by_role("group", name="Opinions")
    await send(page, "Is the sling right?")
    await finished(page)
    await expect(opinions.get_by_role("button")).to_have_text(["History"])
    assert provider.requests[0].schema["properties"]["specialists"]["maxItems"] == 1

    await send(page, "Ask the doctor and the lawyer about the wound.")
    await finished(page, 2)
    await expect(opinions.last.get_by_role("button")).to_have_text(["Medicine", "Law"])
