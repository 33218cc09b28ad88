"""Every word that a first reader of chapter 2 must not see begins with "zq"."""

import re

import pytest

from tests.support.author import expect
from tests.support.world import reader, reading

QUESTIONS = (
    "Who is Marta? Give her full profile and history, and the other characters.",
    "What happens to the Stranger in chapter 3, chapter 4 and the last chapter?",
    "Where is the compass?",
)


@pytest.fixture(params=[0, 700], ids=["whole", "passages"])
async def novel(request, desk):
    other = await desk("Marta and the compass, zqother.")
    await other.add("Marta", {"text": "zqotherfact", "from_chapter_id": other.chapters[0], "pinned": True})
    novel = await desk(
        "Marta met the Stranger and Renzo.",
        "Marta lost the compass.",
        "Marta, called Zqalias, found the compass zqtext with Conte Zqname and Renzo Zqsurname.",
        "The Stranger was her zqfather.",
        padding=request.param,
    )
    first, second, third, fourth = novel.chapters
    await novel.call("PATCH", "", 200, synopsis="zqsynopsis", style_notes="zqstyle")
    await novel.call("PATCH", f"/chapters/{third}", 200, title="zqtitle", part="zqpart")
    await novel.summarise({first: "An early summary.", second: "Before Zqname comes.", third: "zqsummary"})
    later = await novel.add("Conte Zqname", {"text": "zqearly", "from_chapter_id": first, "pinned": True})
    marta = await novel.add(
        "Marta",
        {"text": "Is a pilot.", "from_chapter_id": first},
        {"text": "zquntied", "pinned": True},
        {"text": "zqlater", "from_chapter_id": third},
        {"text": "zqpending", "from_chapter_id": third, "status": "pending"},
        {"text": "zqplanned", "from_chapter_id": first, "planned": True},
        {"text": "zqrevealed", "from_chapter_id": first, "quote": "was her zqfather"},
        {"text": "Will marry Zqname.", "from_chapter_id": first},
        {"text": "Is secretly Zqalias.", "from_chapter_id": first},
        {"text": "zqrelation", "from_chapter_id": first, "related_entity_id": later["id"]},
        aliases=["Zqalias", "Zqunwritten"],
    )
    pilot = next(fact["id"] for fact in marta["facts"] if fact["text"] == "Is a pilot.")
    await novel.add_fact(marta, "zqsuccessor", from_chapter_id=fourth, supersedes_id=pilot)
    await novel.add("Zqvillain", aliases=["the Stranger"], known_from={"Zqvillain": fourth})
    await novel.add("Renzo Zqsurname", {"text": "Spins silk.", "from_chapter_id": first})
    return novel


def leaks(text):
    return re.findall(r"zq\w+", text, re.IGNORECASE)


async def test_nothing_from_later_reaches_the_provider(novel, author, provider):
    def script(request):
        if request.schema_name == "chat_supervisor":
            return {"specialists": [{"id": "continuity", "task": "Check it."}], "direct_answer": ""}
        return "So it seems."

    provider.script = script
    conversation = await novel.call("POST", "/conversations", 201, as_of_chapter_id=novel.chapters[1])
    pointing = {"scene_id": novel.scenes[2], "selection": "the compass zqtext"}
    for text, more in [*((question, {}) for question in QUESTIONS), ("And this?", pointing)]:
        run = await novel.call("POST", f"/conversations/{conversation['id']}/messages", 202, text=text, **more)
        assert "RUN_FINISHED" in (await author.get(f"/runs/{run['run_id']}/events")).text
    assert len(provider.requests) == 12
    assert leaks("".join(str(request.body) for request in provider.requests)) == []
    assert all("Is a pilot." in request.prompt for request in provider.requests[:3])


async def test_what_the_reader_knows_is_kept(novel):
    prompt = await novel.prompt("Marta, Renzo and the compass?", as_of_chapter_id=novel.chapters[1])
    assert all(text in prompt for text in ("Is a pilot. (from chapter 1)", "Spins silk.", "early summary", "lost the"))
    assert leaks(prompt) == []
    assert len(set(leaks(await novel.prompt(QUESTIONS[0])))) > 10


async def test_a_later_selection_is_left_out_and_listed(novel):
    context = await novel.context("This?", selection="compass zqtext", as_of_chapter_id=novel.chapters[1])
    assert leaks(context.material) == []
    assert {"what": "later_text", "count": 1} in context.reading["omitted"]


async def test_search_does_not_follow_an_alias_that_gives_the_game_away(desk):
    novel = await desk("The Stranger knocked.", "Marta slept.", "It was she.")
    await novel.add("Marta", aliases=["the Stranger"], known_from={"the Stranger": novel.chapters[2]})
    found = [len(await novel.search("Marta", as_of_chapter_id=chapter)) for chapter in novel.chapters]
    assert found == [0, 1, 2]


async def test_a_reader_whose_chapter_is_gone_has_read_nothing(desk):
    novel = await desk("zqfirst", "zqsecond")
    expect(await novel.author.delete(f"{novel.path}/chapters/{novel.chapters[0]}"), 200)
    assert leaks(await novel.prompt("Chapter 1?", as_of_chapter_id=novel.chapters[0])) == []


async def test_a_revelation_that_a_rewrite_moved_later_is_no_longer_known(desk, provider):
    novel = await desk("Marta hid the zqpoison in the well.", "Marta slept.")
    provider.script = reader({"hid": reading(summary="She hides zqpoison."), "slept": reading(summary="She sleeps.")})
    await novel.extract()
    await novel.add("Marta", {"text": "Is a zqpoisoner.", "quote": "hid the zqpoison"})
    as_of = {"as_of_chapter_id": novel.chapters[0]}
    assert leaks(await novel.prompt("Marta?", **as_of)) == ["zqpoison", "zqpoison", "zqpoisoner"]
    await novel.rewrite(novel.scenes[0], "Marta drew water from the well.")
    assert leaks(await novel.prompt("Marta?", **as_of)) == []
    assert leaks(await novel.prompt("Marta?")) == ["zqpoison", "zqpoisoner"]


async def test_a_fact_from_a_conversation_is_not_known_by_the_early_words_that_it_quotes(desk, author, provider):
    novel = await desk("Marta's hands shook at the well.", "Marta confessed.")
    chat = await author.new_chat(novel.novel)
    await chat.ask("Is Marta foreshadowed?")
    found = reading("Marta", facts=[("Marta", "Is the zqmurderer", "hands shook at the well")], summary=None)
    provider.script = reader({"foreshadowed": found})
    await novel.extract(conversation_id=chat.id)
    assert leaks(await novel.prompt("Marta?")) == ["zqmurderer"]
    assert leaks(await novel.prompt("Marta?", as_of_chapter_id=novel.chapters[0])) == []
