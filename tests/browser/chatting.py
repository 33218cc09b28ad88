"""A short model-written story, and the chat page's parts."""

import json

from playwright.async_api import expect

from tests.support.provider import Reply

STORY = """Chapter 1

The lamp had been dark for three nights when Mara Venn climbed the tower. 🌊 She counted the steps as her father had, \
aloud, and lost count at the same place.

At the top she found the glass whole and the wick dry. _Nobody has been here_, she thought, and then she saw the cup.

* * *

Tobias Reed waited on the quay with his arm in a sling. He would not say who had cut him, only that the water was cold.

Chapter 2

The boat came back empty on the morning tide. Mara knew it by the patched sail, and did not go down to meet it.
"""


async def open_chat(page, author, story=STORY):
    novel = await author.import_novel(story, "The Dark Lamp.txt")
    await page.goto(f"/novels/{novel['id']}/chat")
    await expect(box(page)).to_be_visible()
    return novel


def box(page):
    return page.get_by_role("textbox", name="Your question")


def questions(page):
    return page.get_by_role("article", name="You").locator(".chat-bubble > p")


def answers(page):
    return page.get_by_role("article", name="Editor").locator("> .model-text, > div > .model-text")


async def send(page, text):
    await box(page).fill(text)
    await box(page).press("Enter")


async def finished(page, count=1):
    await expect(page.get_by_role("button", name="Copy the answer")).to_have_count(count)


def direct(text, *, hold_after=None, **options):
    """The Supervisor's own answer, which may pause after the words `hold_after`."""
    reply = json.dumps({"specialists": [], "direct_answer": text}, ensure_ascii=False)
    return Reply(reply, hold_at=hold_after and reply.index(hold_after) + len(hold_after), **options)
