import pytest

from roomy_core import world as core
from roomy_core.tables.manuscript import novels
from tests.support.author import expect
from tests.support.world import World


async def test_a_name_is_enough(world):
    anna = await world.add("  Anna   Rossi ", "Keeps the ferry", aliases=["Annina", "", "Annina", "Anna Rossi"])
    assert (anna["name"], anna["kind"], anna["status"]) == ("Anna Rossi", "character", "canon")
    assert anna["aliases"] == ["Annina"]
    assert [(fact["text"], fact["status"]) for fact in anna["facts"]] == [("Keeps the ferry", "canon")]
    assert await world.read(f"/entities/{anna['id']}") == anna


async def test_search_ignores_case_and_accents_and_pages(world):
    for name in ("Giovanna", "Anna Rossi", "Nicolò", "l’Innominato", "100% Anna"):
        await world.add(name)
    await world.add("Lodrone", kind="place", aliases=["Santa Anna"])
    await world.add("Annalisa", status="rejected")
    assert await world.names(q="ANNA") == ["Anna Rossi", "100% Anna", "Lodrone", "Giovanna"]
    assert await world.names(q="nicolo") == ["Nicolò"]
    assert await world.names(q="l'inn") == ["l’Innominato"]
    assert await world.names(q="%") == ["100% Anna"]
    assert await world.names(kind="place") == ["Lodrone"]
    assert await world.names(status="rejected") == ["Annalisa"]
    first = await world.read("/entities", limit=4)
    rest = await world.read("/entities", limit=4, cursor=first["next"])
    assert [each["name"] for each in first["items"] + rest["items"]] == await world.names()
    assert rest["next"] is None


async def test_every_change_raises_the_world_revision(world, db):
    seen = []

    async def note():
        async with db.read(world.author.workspace_id) as tx:
            seen.append((await tx.get(novels, world.novel["id"])).world_revision)

    await note()
    anna = await world.add("Anna")
    await note()
    fact = await world.add_fact(anna, "Rows")
    await note()
    for method, path, status, body in [
        ("PATCH", f"/entities/{anna['id']}", 200, {"name": "Annina"}),
        ("PATCH", f"/facts/{fact['id']}", 200, {"pinned": True}),
        ("DELETE", f"/facts/{fact['id']}", 204, {}),
        ("DELETE", f"/entities/{anna['id']}", 204, {}),
    ]:
        await world.call(method, path, status, **body)
        await note()
    assert seen == sorted(set(seen))


async def test_single_then_married_are_both_kept_each_with_its_range(world):
    one, _, three = world.chapters
    anna = await world.add("Anna", {"text": "Single", "from_chapter_id": one})
    single = anna["facts"][0]["id"]
    married = await world.add_fact(anna, "Married", from_chapter_id=three, supersedes_id=single)
    await world.add_fact(anna, "Queen", planned=True, from_chapter_id=three, supersedes_id=married["id"])
    await world.add_fact(anna, "Born by the river")
    assert [
        (f["text"], f["from_chapter_id"], f["until_chapter_id"], f["superseded"]) for f in await world.facts(anna)
    ] == [
        ("Born by the river", None, None, False),
        ("Single", one, three, True),
        ("Married", three, None, False),
        ("Queen", three, None, False),
    ]
    loop = await world.call("PATCH", f"/facts/{single}", 422, supersedes_id=married["id"])
    assert loop["code"] == "cannot_supersede"
    await world.call("DELETE", f"/facts/{married['id']}", 204)
    assert [fact["supersedes_id"] for fact in await world.facts(anna)] == [None, None, single]


async def test_evidence_is_found_in_the_manuscript_or_refused(world):
    marco = await world.add("Marco", {"text": "Has a sister", "quote": "he was  Anna's brother"})
    [fact] = marco["facts"]
    assert (fact["quote"], fact["scene_id"]) == ("He was Anna’s brother", world.scenes[1])
    assert fact["from_chapter_id"] == world.chapters[0]
    refused = await world.call("PATCH", f"/facts/{fact['id']}", 422, quote="He loved the river")
    assert refused["code"] == "quote_not_found"


async def test_a_relation_shows_at_both_ends_and_outlives_the_other_entity(world):
    anna = await world.add("Anna")
    marco = await world.add("Marco", {"text": "Brother of Anna", "related_entity_id": anna["id"]})
    seen = await world.read(f"/entities/{anna['id']}")
    assert [fact["text"] for fact in seen["mentioned_in"]] == ["Brother of Anna"]
    assert [each["name"] for each in seen["related"]] == ["Marco"]
    await world.call("DELETE", f"/entities/{anna['id']}", 204)
    assert [(f["text"], f["related_entity_id"]) for f in await world.facts(marco)] == [("Brother of Anna", None)]


async def test_a_name_tied_to_a_chapter_stays_tied_when_renamed(world):
    three = world.chapters[2]
    anna = await world.add("Anna", aliases=["the widow"], known_from={"Anna": three, "the widow": three})
    changed = await world.call("PATCH", f"/entities/{anna['id']}", 200, name="Hanna", aliases=[])
    assert changed["known_from"] == {"Hanna": three}
    refused = await world.call("PATCH", f"/entities/{anna['id']}", 422, known_from={"Marco": three})
    assert refused["code"] == "unknown_name"


async def test_nothing_of_another_novel_or_workspace_is_reachable(world, stranger):
    other = await World.of(world.author, "Chapter 1\n\nElsewhere.", "other.txt")
    anna, outsider = await world.add("Anna", "Rows"), await other.add("Outsider")
    await other.call("PATCH", f"/entities/{anna['id']}", 404, name="Stolen")
    await other.call("DELETE", f"/facts/{anna['facts'][0]['id']}", 404)
    for link in ({"from_chapter_id": other.chapters[0]}, {"related_entity_id": outsider["id"]}):
        await world.call("POST", "/entities", 404, name="Marco", facts=[{"text": "Rows", **link}])
    expect(await stranger.get(f"{world.path}/entities"), 404)
    expect(await stranger.post(f"{world.path}/entities", json={"name": "Intruder"}), 404)
    assert await world.names() == ["Anna"]


@pytest.mark.parametrize("body", [{"name": " "}, {"name": "A\x00"}, {"name": "A", "kind": "ship"}, {"name": "A" * 201}])
async def test_bad_entities_are_refused(world, body):
    await world.call("POST", "/entities", 422, **body)


async def test_the_limit_is_named(world, monkeypatch):
    monkeypatch.setattr(core, "ENTITIES_PER_NOVEL", 1)
    await world.add("Anna")
    assert (await world.call("POST", "/entities", 413, name="Marco"))["code"] == "too_many_entities"
