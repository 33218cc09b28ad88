import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from roomy_gateway.chat.titles import title_of
from tests.support.author import eventually, expect
from tests.support.chat import consulting, direct, held_answer, panel


@given(st.lists(st.text("abè'’,", min_size=1, max_size=14), min_size=1))
def test_a_title_is_short_and_cut_at_a_word(words):
    title = title_of("\n ".join(words))
    kept = title.removesuffix("…").split()
    assert len(title) <= 60
    assert kept[:-1] == words[: len(kept[:-1])]
    assert not kept or kept[-1] in (words[len(kept) - 1], words[len(kept) - 1].rstrip(","))


async def test_the_first_question_names_the_conversation_unless_the_author_has(author, novel, chat):
    await chat.ask("Chi è  Vittoria?")
    await chat.ask("E il naufrago?")
    assert (await author.read(chat.path))["title"] == "Chi è Vittoria?"
    named = await author.new_chat(novel)
    expect(await author.patch(named.path, json={"title": "New chat"}), 200)
    await named.ask("Chi è Vittoria?")
    assert (await author.read(named.path))["title"] == "New chat"


async def test_the_list_is_latest_first_paged_and_searchable(author, novel, chat, provider):
    others = [await author.new_chat(novel, title=f"Idea {number}") for number in range(4)]
    provider.script = lambda _: direct("PERCHÉ piove al 100% [sempre].")
    await chat.ask("Tempo?")
    path, seen, cursor = f"/novels/{novel['id']}/conversations", [], ""
    while cursor is not None:
        listed = await author.read(path, limit=2, cursor=cursor)
        seen, cursor = seen + [each["id"] for each in listed["items"]], listed["next"]
    assert seen == [chat.id, *(each.id for each in reversed(others))]
    for query, found in (("perché", [chat]), ("100% [s", [chat]), ("IDEA 2", [others[2]]), ("_", []), ("*", [])):
        assert [each["id"] for each in (await author.read(path, q=query))["items"]] == [each.id for each in found]


async def test_messages_page_from_either_end(author, chat):
    for number in range(3):
        await chat.ask(f"Domanda {number}")
    last = await author.read(f"{chat.path}/messages", limit=4, latest=True)
    assert [message["position"] for message in last["items"]] == [2, 3, 4, 5]
    assert [message["position"] for message in await chat.messages(latest=True, cursor=last["next"])] == [0, 1]
    assert [message["position"] for message in await chat.messages(cursor=3)] == [4, 5]


async def test_the_model_is_told_the_conversation_so_far(chat, provider):
    provider.script = lambda _: direct("La figlia del guardiano.")
    await chat.ask("Chi è Vittoria?")
    await chat.ask("E lei che fa?")
    assert provider.requests[1].messages[1:3] == [
        ("user", "Chi è Vittoria?"),
        ("assistant", "La figlia del guardiano."),
    ]


async def test_deleting_ends_the_answer_in_progress_and_leaves_the_novel(author, novel, chat, provider):
    provider.script = lambda _: held_answer(None)
    run_id = await chat.send("Racconta.")
    await author.watch(run_id, until=lambda events: events.text)
    expect(await author.delete(chat.path), 204)
    await eventually(provider.requests[0].closed.is_set)
    assert expect(await author.get(f"{chat.path}/messages"), 404)["code"] == "conversation_not_found"
    assert (await author.read(f"/novels/{novel['id']}"))["chapters"] == novel["chapters"]


async def test_an_export_holds_the_opinions_and_no_active_markup(author, chat, provider):
    hostile = "<<Vieni>> <script>x</script> ![a](http://127.0.0.1/a.png) \\<b>"
    provider.script = panel(consulting("law"), lambda _: hostile, synthesis=f"**Sì.** {hostile}")
    await chat.ask(f"- Vieni? 1943. di *** {hostile}")
    html = MarkdownIt().render((await author.get(f"{chat.path}/export")).text)
    assert not any(tag in html for tag in ("<script", "<img", "<b>", "<li"))
    assert html.count("&lt;&lt;Vieni&gt;&gt;") == 4
    assert "<strong>Sì.</strong>" in html
    assert (await author.get(f"{chat.path}/export", params={"format": "txt"})).text.count(hostile) == 3


async def test_an_export_keeps_the_warning_on_an_invented_quotation(author, chat, provider):
    said = "🌊 Il testo dice «Ogni sera saliva i centoventi gradini», e poi dice «pianse per tutta la notte»"
    provider.script = panel(direct(f"{said}."))
    await chat.ask(question := "Che vuol dire [non è nel manoscritto]?")
    exported = (await author.get(f"{chat.path}/export", params={"format": "txt"})).text
    assert f"{said} [non è nel manoscritto]." in exported
    assert f"\n\nTu\n--\n\n{question}" in exported


@pytest.mark.parametrize(
    ("text", "status", "code"),
    [
        ("", 422, "empty_message"),
        (" \n\t", 422, "empty_message"),
        ("x" * 50_001, 413, "message_too_long"),
        ("Chi\x00è", 422, "invalid_character"),
    ],
    ids=["empty", "blank", "oversized", "NUL"],
)
async def test_a_bad_message_is_refused_with_its_cause(chat, provider, text, status, code):
    assert expect(await chat.post(text), status)["code"] == code
    assert (await chat.said(), provider.requests) == ([], [])


async def test_unknown_ids_are_named(author, chat):
    assert expect(await chat.post("Qui?", scene_id="nope"), 404)["code"] == "scene_not_found"
    for method, path in (("GET", ""), ("GET", "/events"), ("POST", "/cancel"), ("POST", "/retry")):
        assert expect(await author.request(method, f"/runs/nope{path}"), 404)["code"] == "run_not_found"


async def test_a_nul_from_the_model_does_not_lose_the_answer(chat, provider):
    provider.script = lambda _: direct("Uno\x00 due")
    assert (await chat.ask("Chi?")).outcome == "success"
    assert (await chat.said())[1] == ("assistant", "Uno due")
