import asyncio
import json

import pytest

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.text import estimate_tokens
from tests.support.author import Author, eventually
from tests.support.provider import Reply
from tests.support.world import BOOK, World, reader, reading

EYES = ("Anna", "Has green eyes", "anna rossi had green eyes")
READINGS = {
    "green eyes": reading(
        "Anna Rossi",
        "Anna",
        ("Lodrone", "place"),
        "Napoleon",
        facts=[EYES, ("Anna Rossi", "Is afraid of horses", "Anna feared every horse")],
        summary="Anna keeps the ferry.",
    ),
    "at dusk": reading("Marco Rossi", facts=[("Marco Rossi", "Brother of Anna", "He was Anna's brother", "Anna’s")]),
    "entrò": reading("Rossi", "Nobody", "Emma’s", "James’", summary="Someone comes in."),
}


@pytest.fixture
def model(provider):
    provider.script = reader(READINGS)
    return provider


def passages(provider):
    return [request.last for request in provider.requests if request.schema_name == "world_passage"]


async def test_it_proposes_with_checked_evidence_and_makes_nothing_canon(world, model):
    assert (await world.read("/extractions/unread"))["scenes"] == 4
    result = await world.extract()
    assert (result["passages"], result["facts"], result["summaries"]) == (4, 3, 3)
    assert await world.names(status="canon") == []
    assert "Napoleon" not in await world.names()
    horses, eyes = (await world.entity("Anna Rossi"))["facts"]
    assert (eyes["status"], eyes["quote"]) == ("pending", "Anna Rossi had green eyes")
    assert (eyes["scene_id"], eyes["from_chapter_id"]) == (world.scenes[0], world.chapters[0])
    assert (horses["status"], horses["quote"], horses["from_chapter_id"]) == ("unsupported", None, None)
    assert {"Emma", "James", "Lodrone", "Marco Rossi"} < set(await world.names(status="pending"))
    assert await world.summaries() == ["The chapter in brief.", "Someone comes in.", "Things happen."]
    assert await world.read("/extractions/unread") == {"scenes": 0, "words": 0, "summaries": 0, "price": None}


async def test_a_shared_surname_is_offered_to_both_and_merged_with_neither(world, model):
    anna, _ = await world.add("Anna Rossi"), await world.add("Marco Rossi")
    await world.extract()
    rossi = (await world.proposals())["Rossi"]
    assert [each["name"] for each in rossi["namesakes"]] == ["Anna Rossi", "Marco Rossi"]
    assert [fact["related_entity_id"] for fact in (await world.entity("Marco Rossi"))["facts"]] == [anna["id"]]


async def test_a_rerun_reads_only_what_changed(world, model):
    await world.extract()
    model.requests.clear()
    assert (await world.extract())["passages"] == 0
    assert model.requests == []
    await world.rewrite(world.scenes[3], "In June, Anna married James.")
    assert [each["stale"] for each in (await world.read("/summaries"))["items"]] == [False, False, True]
    assert (await world.extract())["summaries"] == 1
    assert [("In June" in each) for each in passages(model)] == [True]


async def test_a_new_draft_costs_only_its_changed_scenes(world, model):
    await world.extract()
    model.requests.clear()
    draft = BOOK.replace("at dusk", "at dawn")
    assert (await world.author.post(f"{world.path}/draft", files={"file": ("draft.txt", draft.encode())})).is_success
    await world.extract()
    assert [("at dawn" in each) for each in passages(model)] == [True]


async def test_a_rerun_keeps_edits_and_revives_nothing(world, model):
    await world.extract()
    anna, lodrone = await world.entity("Anna Rossi"), await world.entity("Lodrone")
    horses, eyes = anna["facts"]
    await world.call("PATCH", f"/entities/{anna['id']}", 200, name="Anna Bianchi")
    await world.call("PATCH", f"/facts/{eyes['id']}", 200, text="Eyes like the river", status="canon")
    await world.decide("reject", [lodrone], [horses])
    await world.call("PUT", f"/chapters/{world.chapters[0]}/summary", 200, text="Mine.")
    before = await world.entity("Anna Bianchi")

    await world.rewrite(world.scenes[0], "Anna Rossi had green eyes. She still kept the ferry at Lodrone.")
    reworded = [
        ("Anna Rossi", "Her eyes are of a green colour", "Anna Rossi had green eyes."),
        ("Anna Rossi", "Dreads riding", "she never rode"),
        ("Lodrone", "Has a ferry", "the ferry at Lodrone"),
    ]
    model.script = reader({"green eyes": reading("Anna Rossi", ("Lodrone", "place"), facts=reworded)})
    result = await world.extract()
    assert (result["passages"], result["entities"], result["facts"]) == (1, 0, 0)
    assert await world.entity("Anna Bianchi") == before
    assert await world.names(status="rejected") == ["Lodrone"]
    assert (await world.summaries())[0] == "Mine."

    await world.call("PUT", f"/chapters/{world.chapters[0]}/summary", 200, text="")
    await world.extract()
    assert (await world.summaries())[0] == "The chapter in brief."


async def test_a_proposal_shows_the_canon_that_it_contradicts(world, provider):
    await world.add("Anna Rossi", "Born in March", "Blind from birth")
    provider.script = reader({"green eyes": reading(facts=[EYES])}, conflicts=[(1, 2), (7, 9)])
    assert (await world.extract())["conflicts"] == 1
    [fact] = (await world.proposals())["Anna Rossi"]["facts"]
    assert [(each["fact"]["text"], each["reason"]) for each in fact["conflicts"]] == [
        ("Blind from birth", "contradicts")
    ]


async def test_a_stopped_run_keeps_what_it_read_and_the_next_goes_on(world, provider):
    read = reader(READINGS)
    provider.script = lambda request: Reply("{", hold_at=0) if "In May" in request.last else read(request)
    run_id = await world.start_extraction()
    seen = await world.author.watch(run_id, until=lambda events: {"done": 3, "total": 4} in events.custom("progress"))
    assert (await world.call("POST", "/extractions", 409))["code"] == "run_in_progress"
    await world.author.post(f"/runs/{run_id}/cancel")
    assert (await world.author.watch(run_id, seen)).outcome == "cancelled"
    assert "Anna Rossi" in await world.names()
    provider.reset()
    provider.script = read
    assert (await world.extract())["summaries"] == 3
    assert [("In May" in each) for each in passages(provider)] == [True]


async def test_a_failed_passage_is_reported_and_left_for_the_next_run(world, provider):
    read = reader(READINGS)
    provider.script = lambda request: "not JSON" if "at dusk" in request.last else read(request)
    result = await world.extract()
    assert (result["passages"], result["failed_passages"]) == (3, 1)
    assert (await world.summaries())[0] is None
    assert (await world.author.watch(await world.start_extraction())).outcome != "success"
    provider.script = read
    assert (await world.extract())["passages"] == 1


async def test_a_stretch_that_the_model_refuses_does_not_keep_the_rest_from_being_read(author, provider):
    chapters = [*(f"Blood was spilt on day {n}." for n in range(40)), "Anna Rossi had green eyes."]
    world = await World.of(author, "\n\n".join(f"Chapter {n}\n\n{text}" for n, text in enumerate(chapters, 1)))
    provider.script = reader({"Blood": Reply(finish="content_filter"), **READINGS})
    result = await world.extract()
    assert (result["passages"], result["failed_passages"]) == (1, 40)
    assert "Anna Rossi" in await world.names()


async def test_a_scene_edited_while_it_is_read_gets_nothing_from_the_old_text(world, provider):
    gate, read = asyncio.Event(), reader(READINGS)
    provider.script = lambda request: Reply(json.dumps(read(request)), hold_at=0, gate=gate)
    run_id = await world.start_extraction()
    await eventually(lambda: provider.requests)
    await world.rewrite(world.scenes[0], "Anna Rossi had grey eyes.")
    gate.set()
    assert (await world.author.watch(run_id)).outcome == "success"
    assert await world.names(q="Lodrone") == []
    assert (await world.read("/extractions/unread"))["scenes"] == 1


async def test_a_conversation_is_read_once_and_never_holds_up_its_answers(world, provider):
    chat = await world.author.new_chat(world.novel)
    await chat.ask("Let us say that Marco is a smuggler. Does Anna know?")
    facts = [("Marco", "Is a smuggler", ""), ("Marco", "Hates the river", "he hated the river")]
    gate, answer = asyncio.Event(), provider.script
    found = Reply(json.dumps(reading("Marco", facts=facts, summary=None)), hold_at=0, gate=gate)
    provider.script = lambda request: found if request.schema_name == "world_conversation" else answer(request)
    run_id = await world.start_extraction(conversation_id=chat.id)
    await eventually(lambda: provider.requests[-1].schema_name == "world_conversation")
    assert (await chat.ask("And Emma?")).outcome == "success"
    gate.set()
    assert (await world.author.watch(run_id)).outcome == "success"
    assert [(f["status"], f["scene_id"], f["from_chapter_id"]) for f in (await world.entity("Marco"))["facts"]] == [
        ("unsupported", None, None),
        ("pending", world.scenes[1], None),
    ]
    assert (await world.extract(conversation_id=chat.id))["facts"] == 0
    assert "smuggler" not in provider.requests[-1].last
    await world.call("POST", "/extractions", 404, conversation_id="none")


async def test_the_price_shown_is_for_the_unread_words_and_is_what_is_charged(new_database, routes_file, provider):
    db = await new_database("sqlite")
    roomy = together(db, LocalBus(), routes=routes_file, credits=True)
    async with roomy as url, await Author.create(url, db, operator=True) as author:
        world = await World.of(author, "Chapter 1\n\n" + "It rained all day. " * 2000)
        await world.call("POST", "/extractions", 402)
        await author.post(f"/operator/workspaces/{author.workspace_id}/credits", json={"amount": 10})
        assert (await world.read("/extractions/unread"))["price"] == 3
        provider.script = lambda request: "not JSON"
        failed = await world.start_extraction()
        assert (await author.watch(failed)).outcome != "success"
        provider.script = reader(READINGS)
        await world.extract()
        assert (await author.read("/credits"))["balance"] == 7
        assert (await world.read("/extractions/unread"))["price"] == 1
        retried = (await author.post(f"/runs/{failed}/retry")).json()["run_id"]
        assert (await author.watch(retried)).outcome == "success"
        assert (await author.read("/credits"))["balance"] == 6


async def test_it_fits_a_small_window_and_survives_a_restart(new_database, provider, tmp_path):
    routes = tmp_path / "routes.toml"
    routes.write_text(provider.routes(context_window=2000))
    db = await new_database("sqlite")
    paragraphs = [f"Quel giorno, il numero {n}, Nicolò tornò alla città e non trovò più nessuno." for n in range(200)]
    read = reader({"Nicolò": reading("Nicolò", summary="Nicolò torna in città, e la trova vuota. " * 20)})
    provider.script = lambda request: Reply("{", hold_at=0) if "numero 199" in request.last else read(request)
    async with together(db, LocalBus(), routes=routes) as url, await Author.create(url, db) as author:
        world = await World.of(author, "Capitolo 1\n\n" + "\n\n".join(paragraphs))
        run_id = await world.start_extraction()
        await author.watch(run_id, until=lambda e: any(p["done"] == p["total"] - 1 > 0 for p in e.custom("progress")))
    provider.script = read
    async with together(db, LocalBus(), routes=routes) as url, Author(url, author.token) as world.author:
        assert (await world.author.watch(run_id)).outcome == "success"
        assert await world.names() == ["Nicolò"]
        assert await world.summaries() == ["The chapter in brief."]
    assert [sum(f"numero {n}," in each for each in passages(provider)) for n in (0, 100, 199)] == [1, 1, 2]
    assert all(any(paragraph in each for each in passages(provider)) for paragraph in paragraphs)
    for request in provider.requests:
        most = request.body.get("max_tokens") or request.body["max_completion_tokens"]
        assert estimate_tokens(request.prompt) + most <= 2000


@pytest.mark.parametrize("order", [("Anna", "Anna Rossi"), ("Anna Rossi", "Anna")])
async def test_a_first_name_and_its_full_name_are_one_proposal_in_either_order(author, provider, order):
    world = await World.of(author, f"Chapter 1\n\nFirst came {order[0]}.\n\nChapter 2\n\nThen came {order[1]}.")
    gate = asyncio.Event()
    later = Reply(json.dumps(reading(order[1])), hold_at=0, gate=gate)
    provider.script = reader({"First": reading(order[0]), "Then": later})
    run_id = await world.start_extraction()
    await eventually(world.names)
    gate.set()
    assert (await author.watch(run_id)).outcome == "success"
    assert await world.names() == await world.names(q="rossi") == ["Anna Rossi"]
