from pathlib import Path

from playwright.async_api import expect

from roomy_core.db import update
from roomy_core.ids import new_id
from roomy_core.tables.chat import contributions, conversations, messages
from tests.browser.chatting import STORY, answers, box, finished, open_chat, questions, send
from tests.support.browser import screenshots


async def add_conversation(author, novel, title):
    return (await author.post(f"/novels/{novel['id']}/conversations", json={"title": title})).json()["id"]


async def add_messages(db, author, conversation_id, texts, **columns):
    rows = [
        {
            "id": new_id(),
            "conversation_id": conversation_id,
            "position": at,
            "role": ("user", "assistant")[at % 2],
            "text": text,
        }
        | columns
        for at, text in enumerate(texts)
    ]
    async with db.write(author.workspace_id) as tx:
        await tx.add(messages, *rows)
        await tx.run(update(conversations).filter_by(id=conversation_id).values(message_count=len(rows)))
    return rows


async def test_conversations_are_paged_searched_renamed_exported_and_deleted(page, author, db):
    novel = await author.import_novel(STORY)
    for number in range(55):
        latest = await add_conversation(author, novel, f"Talk {number}")
    await add_messages(db, author, latest, [f"Message {number}" for number in range(1000)])

    await page.goto(f"/novels/{novel['id']}/chat")
    await expect(page.get_by_role("heading", level=1)).to_have_text("Talk 54")
    await expect(answers(page).last).to_have_text("Message 999")
    await expect(answers(page).last).to_be_in_viewport()
    await expect(questions(page)).to_have_count(20)
    await page.get_by_role("button", name="Show earlier messages").click()
    await expect(questions(page).first).to_have_text("Message 920")
    await expect(page.get_by_text("Message 960")).to_be_in_viewport()

    sidebar = page.get_by_role("navigation", name="Conversations")
    await sidebar.get_by_role("button", name="Show more").click()
    await expect(sidebar.get_by_role("link", name="Talk")).to_have_count(55)
    await sidebar.get_by_role("searchbox").fill("message 512")
    await expect(sidebar.get_by_role("link", name="Talk")).to_have_text(["Talk 54"])

    async def choose(action):
        await page.get_by_role("button", name="Conversation actions").click()
        await page.get_by_role("menuitem", name=action).click()

    await choose("Rename")
    await page.keyboard.type("The long one\n")
    await expect(sidebar.get_by_role("link", name="The long one")).to_be_visible()
    async with page.expect_download() as download:
        await choose("Export as Markdown")
    assert Path(await (await download.value).path()).read_text().count("Message") == 1000
    await choose("Delete")
    await page.get_by_role("dialog", name="Delete “The long one”?").get_by_role("button", name="Delete").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Talk 53")
    assert (await author.get(f"/novels/{novel['id']}/conversations/{latest}")).status_code == 404


async def test_fact_checks_show_their_sources_and_tell_failure_from_nothing_found(page, author, db):
    novel = await author.import_novel(STORY)
    conversation_id = await add_conversation(author, novel, "Lamps")
    _, answer = await add_messages(db, author, conversation_id, ["Which oil?", "Colza."], path="chat_synthesis")
    sources = [
        {"title": "Lighthouse fuels", "url": "https://lamps.example/fuels", "snippet": "Colza replaced whale oil."},
        {"title": "Not a page", "url": "javascript:document.title='run'", "snippet": ""},
    ]
    checks = [
        {"query": "lighthouse oil 1860", "reason": "The fuel is named.", "status": "found", "sources": sources},
        {"query": "wick sizes", "reason": "", "status": "nothing_found", "sources": []},
        {"query": "keeper's pay", "reason": "", "status": "failed", "sources": []},
    ]
    opinion = {
        "specialist": "history",
        "name": "History",
        "task": "Name the oil.",
        "status": "completed",
        "text": "Colza.",
    }
    async with db.write(author.workspace_id) as tx:
        await tx.add(
            contributions, opinion | {"id": new_id(), "message_id": answer["id"], "position": 0, "checks": checks}
        )

    await page.goto(f"/novels/{novel['id']}/chat")
    await page.get_by_role("button", name="History").click()
    card = page.get_by_role("region", name="History")
    await expect(card.get_by_role("link")).to_have_text(["Lighthouse fuels"])
    await expect(card).to_contain_text("wick sizes Nothing was found.")
    await expect(card).to_contain_text("keeper's pay The search failed.")
    await screenshots(page, "chat-fact-checks")


async def test_specialists_are_set_up_and_picked_by_keyboard_while_a_draft_waits(page, author, provider):
    await open_chat(page, author)
    await box(page).fill("Is the sail right?")
    await page.goto("/settings/specialists")
    await page.get_by_role("switch", name="Consult Law").uncheck()
    await page.get_by_role("button", name="Add a specialist").click()
    await page.keyboard.type("Sailing")
    await page.get_by_label("Instructions").fill("You have rigged small boats all your life.")
    await page.get_by_label("Field", exact=True).fill("Boats and tides")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("switch", name="Consult Sailing")).to_be_checked()
    await screenshots(page, "specialists")

    await page.get_by_role("link", name="Chat").click()
    await expect(box(page)).to_have_value("Is the sail right?")
    await expect(box(page)).to_be_focused()
    for key in ("Tab", "Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_role("menuitemcheckbox", name="Medicine")).to_be_focused()
    await expect(page.get_by_role("menuitemcheckbox", name="Law")).to_have_count(0)
    for key in ("End", "ArrowUp", "Enter", "Escape", "Shift+Tab", "Enter"):
        await page.keyboard.press(key)
    await finished(page)
    assert any("rigged small boats" in request.prompt for request in provider.requests)

    await send(page, "x" * 50_001)
    await expect(page.get_by_role("alert")).to_contain_text("the limit is 50,000")
    await expect(questions(page)).to_have_count(1)
