import asyncio
import re

from playwright.async_api import expect

from roomy_core import events
from tests.browser.chatting import STORY, answers, box, direct, finished, open_chat, questions, send
from tests.support.browser import PHONE, screenshots
from tests.support.provider import Reply

ANSWER = (
    "**Mara Venn** is the keeper's daughter. She meets the dark lamp with habit rather than fear: "
    "“She counted the steps as her father had” [1.1].\n\n"
    "Later the text says “she wept until the tide turned”, and she stays away from the quay [2.1]."
)
SYNTHESIS = (
    "Yes, but only just. Two things would make it convincing:\n\n"
    "- **The cold.** An hour in that water matters more than the cut.\n"
    "- **The third day.** Give him a fever, and let Mara notice it first."
)


async def test_an_author_imports_a_novel_and_gets_grounded_answers(page, provider):
    await page.goto("/")
    story = {"name": "The Dark Lamp.txt", "mimeType": "text/plain", "buffer": STORY.encode()}
    await page.get_by_label("Drop your manuscript here").set_input_files(story)
    await page.get_by_role("link", name="Ask about it").click()
    await expect(box(page)).to_be_focused()
    await screenshots(page, "chat-opening")

    gate = asyncio.Event()
    provider.script = lambda _: direct(ANSWER, hold_after="daughter.", gate=gate)
    await send(page, "Who is Mara?")
    await expect(answers(page)).to_have_text("Mara Venn is the keeper's daughter.")
    await expect(page.get_by_role("button", name="Chat · lab · scripted · working")).to_be_visible()
    gate.set()
    await finished(page)
    await expect(box(page)).to_be_focused()
    await expect(page.get_by_role("navigation", name="Conversations")).to_contain_text("Who is Mara?")
    await expect(page.locator(".chat-unverified")).to_have_text("she wept until the tide turned”")
    await expect(page.get_by_text("not in the manuscript")).to_have_count(1)
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await page.get_by_role("button", name="Copy the answer").click()
    copied = await page.evaluate("navigator.clipboard.readText()")
    assert re.findall(r"(\S+) \[not in the manuscript]", copied) == ["turned”"]

    await page.get_by_role("button", name="What was read").click()
    await expect(page.get_by_text("the full text of 2 chapters")).to_be_visible()
    await page.get_by_role("link", name="She counted the steps").click()
    await expect(page.get_by_role("complementary").locator("mark")).to_have_text(
        "She counted the steps as her father had"
    )
    await screenshots(page, "chat-citation")
    await page.get_by_role("complementary").get_by_role("button", name="Close").click()

    gate.clear()

    def consult(request):
        if request.schema_name == "chat_supervisor":
            return {"specialists": [{"id": "history", "task": "Were slings in use?"}], "direct_answer": ""}
        if "Infection is the danger" in request.prompt:
            return SYNTHESIS
        if "Were slings in use?" in request.prompt:
            return Reply(status=400)
        return Reply("Infection is the danger, though “he bled for hours”.", hold_at=0, gate=gate)

    provider.script = consult
    await page.get_by_role("button", name="Specialists").click()
    await page.get_by_role("menuitemcheckbox", name="Medicine").click()
    await screenshots(page, "chat-picker")
    await page.keyboard.press("Escape")
    await send(page, "Could Tobias survive three days with that wound?")
    await expect(page.get_by_role("button", name="History unavailable")).to_be_visible()
    await expect(page.get_by_text("Consulting the specialists")).to_be_visible()
    await screenshots(page, "chat-consulting")
    gate.set()
    await finished(page, 2)

    await page.reload()
    await page.get_by_role("button", name="Medicine").click()
    await expect(page.get_by_role("region", name="Medicine")).to_contain_text("for hours” not in the manuscript.")
    await screenshots(page, "chat-opinion")
    await page.get_by_role("button", name=re.compile(r"Chat · lab · scripted · done · .* tokens")).click()
    calls = page.get_by_role("dialog", name="Model calls").get_by_role("listitem")
    await expect(calls.first).to_contain_text("Supervisor")
    await expect(calls.filter(has_text="History").first).to_contain_text("failed")
    await expect(calls.last).to_contain_text("Editor")
    await screenshots(page, "chat-panel")


async def test_an_answer_survives_a_reload_a_broken_stream_and_a_closed_tab(page, author, provider):
    words = [f"w{number:03}" for number in range(100)]
    gate = asyncio.Event()
    provider.script = lambda _: direct(" ".join(words), hold_after="w059", gate=gate, chunk_size=5)
    novel = await open_chat(page, author)
    await send(page, "Count for me.")
    await expect(answers(page)).to_have_text(" ".join(words[:60]))

    resumed = asyncio.Future()

    async def break_once(route):
        if last_id := route.request.headers.get("last-event-id"):
            await route.continue_()
            return resumed.done() or resumed.set_result(last_id)
        received = ""
        async with author.stream("GET", route.request.url) as response:
            async for text in response.aiter_text():
                if "w000" in (received := received + text):
                    break
        end = received.index("\n\n", received.index("w000")) + 2
        return await route.fulfill(content_type="text/event-stream", body=received[:end])

    await page.route("**/events", break_once)
    await page.reload()
    await resumed
    await expect(answers(page)).to_have_text(" ".join(words[:60]))

    other_tab = await page.context.new_page()
    await page.close()
    gate.set()
    await other_tab.goto(f"/novels/{novel['id']}/chat")
    await finished(other_tab)
    await expect(answers(other_tab)).to_have_text([" ".join(words)])
    assert len(provider.requests) == 1


async def test_a_failed_or_stopped_answer_is_retried_without_retyping(page, author, provider):
    provider.script = lambda _: direct("This answer will break off before its end.", cut_at=60)
    await open_chat(page, author)
    await send(page, "Who cut Tobias?")
    await expect(page.get_by_role("alert")).to_contain_text("broke off")
    await expect(answers(page)).to_have_count(0)
    await screenshots(page, "chat-failed")

    provider.script = lambda _: direct("He never says. But there is more.", hold_after="says.")
    await page.get_by_role("button", name="Try again").click()
    await expect(answers(page)).to_have_text("He never says.")
    await page.get_by_role("button", name="Stop").click()
    await finished(page)
    await expect(page.get_by_text("Stopped", exact=True)).to_be_visible()
    await expect(answers(page)).to_have_text("He never says.")

    provider.script = lambda _: Reply(status=401)
    await page.get_by_role("button", name="Try again").click()
    await expect(page.get_by_role("alert")).to_contain_text("did not accept the key")

    provider.script = lambda _: direct("Nobody knows.")
    await page.get_by_role("button", name="Try again").click()
    await expect(answers(page).last).to_have_text("Nobody knows.")
    await expect(questions(page)).to_have_text(["Who cut Tobias?"])


async def test_a_refused_question_is_kept_and_can_be_sent_after_switching_back(page, author, provider):
    other = await author.import_novel("Chapter 1\n\nIt rained.", "Rain.txt")
    async with page.expect_response("**/active-novel"):
        novel = await open_chat(page, author)
    assert (await page.request.put("/api/v1/session/active-novel", data={"novel_id": other["id"]})).ok

    await send(page, "Who left the cup?")
    await expect(page.get_by_role("alert")).to_contain_text("Another novel became active")
    await expect(box(page)).to_have_value("Who left the cup?")
    await screenshots(page, "chat-guard")
    assert not provider.requests
    assert not (await author.read(f"/novels/{novel['id']}/conversations"))["items"]

    await page.get_by_role("button", name="Switch back and send").click()
    await finished(page)
    await expect(box(page)).to_be_empty()


async def test_a_question_shows_at_once_and_is_stored_once_if_its_reply_is_lost(page, author, provider):
    await open_chat(page, author)
    shown = asyncio.Event()

    async def lose_the_reply(route):
        await shown.wait()
        await route.fetch()
        await route.abort()

    await page.route("**/messages", lose_the_reply, times=1)
    await send(page, "Who left the cup?")
    await expect(questions(page)).to_have_text(["Who left the cup?"])
    shown.set()
    await expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    await box(page).press("Enter")
    await finished(page)
    await expect(questions(page)).to_have_text(["Who left the cup?"])
    assert len(provider.requests) == 1


async def test_a_first_reader_is_asked_about_a_selection_and_a_name_on_a_phone(new_page, author, provider):
    page = await new_page(
        author, viewport=PHONE, has_touch=True, is_mobile=True, permissions=["clipboard-read", "clipboard-write"]
    )
    provider.script = lambda _: direct("He is hiding something [1.2].")
    novel = await open_chat(page, author)
    await author.post(f"/novels/{novel['id']}/entities", json={"kind": "character", "name": "Tobias Reed"})
    await page.get_by_label("The editor has read").select_option(novel["chapters"][0]["id"])

    await page.get_by_role("button", name="Manuscript beside the chat").click()
    await page.get_by_role("button", name="Next scene").click()
    await page.get_by_text("waited on the quay").select_text()
    await page.get_by_role("button", name="Ask about the selection").click()
    await box(page).press_sequentially("Is @tob")
    await page.get_by_role("option", name="Tobias Reed").wait_for()
    await screenshots(page, "chat-mention")
    await page.get_by_role("option", name="Tobias Reed").click()
    await page.keyboard.type("lying?")
    await page.get_by_role("button", name="Send").click()
    await finished(page)
    assert await page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    conversations = f"/novels/{novel['id']}/conversations"
    [conversation] = (await author.read(conversations))["items"]
    question = (await author.read(f"{conversations}/{conversation['id']}/messages"))["items"][0]
    assert question["text"] == "Is Tobias Reed lying?"
    assert question["options"]["selection"].startswith("Tobias Reed waited")
    assert question["options"]["scene_id"] == novel["chapters"][0]["scenes"][1]["id"]
    assert "patched sail" not in provider.requests[0].prompt

    await page.get_by_role("button", name="Copy the answer").click()
    await expect(page.get_by_text("Copied")).to_be_visible()
    assert await page.evaluate("navigator.clipboard.readText()") == "He is hiding something."
    await screenshots(page, "chat-first-reader")
    await page.get_by_role("button", name="Conversations").click()
    await screenshots(page, "chat-drawer")
    await page.get_by_role("link", name="New chat").click()
    await expect(questions(page)).to_have_count(0)


async def test_the_trial_models_download_is_shown_with_a_notice(page, author, provider):
    provider.script = lambda _: Reply(hold_at=0)
    told = [
        events.started("run", "thread"),
        events.custom("waiting", {"reason": "download", "done": 150_000_000, "total": 600_000_000}),
    ]
    body = b"".join(events.encode(1, number, event) for number, event in enumerate(told))
    await page.route("**/events", lambda route: route.fulfill(content_type="text/event-stream", body=body))
    await open_chat(page, author)
    await send(page, "Who is Mara?")
    await expect(page.get_by_role("progressbar", name="Downloading")).to_have_attribute("aria-valuenow", "25")
    await expect(page.get_by_text("150 of 600 MB")).to_be_visible()
    await expect(page.get_by_text("small trial model")).to_be_visible()
    await screenshots(page, "chat-download")


async def test_a_citation_follows_its_words_through_an_edit_and_never_marks_others(page, author, provider):
    provider.script = lambda _: direct("She stays away: “did not go down to meet it”.")
    novel = await open_chat(page, author)
    await send(page, "What does Mara do?")
    await finished(page)
    address = f"/novels/{novel['id']}/scenes/{novel['chapters'][1]['scenes'][0]['id']}"
    reader = page.get_by_role("complementary")

    for text, marked in (
        ("🌊 She saw it, but did not go down to meet it.", ["did not go down to meet it"]),
        ("She ran all the way to the quay. " * 5, []),
    ):
        edit = {
            "paragraphs": [{"spans": [{"text": text}]}],
            "base_version_id": (await author.read(address))["version_id"],
        }
        assert (await author.put(f"{address}/text", json=edit)).is_success
        await page.get_by_role("link", name="did not go down").press("Enter")
        await expect(reader).to_contain_text(text)
        await expect(reader.locator("mark")).to_have_text(marked)
        await page.keyboard.press("Escape")
        await expect(page.get_by_role("link", name="did not go down")).to_be_focused()
