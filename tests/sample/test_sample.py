import pytest

from tests.support.author import expect
from tests.support.world import World


async def add_sample(author, language):
    return World(author, expect(await author.post("/novels/sample", json={"language": language}), 201))


@pytest.mark.parametrize(("language", "label"), [("en", "language model"), ("it", "modello linguistico")])
async def test_the_sample_is_labelled_and_its_world_quotes_its_text(author, language, label):
    world = await add_sample(author, language)

    assert world.novel["language"] == language
    assert label in world.novel["synopsis"]
    assert label in (await author.get(f"{world.path}/export?format=txt")).text
    assert (len(world.chapters), len(world.scenes)) == (5, 12)
    entities = (await world.read("/entities"))["items"]
    facts = [fact for entity in entities for fact in await world.facts(entity)]
    assert len(entities) == 9
    assert all(fact["scene_id"] in world.scenes or fact["planned"] for fact in facts)


@pytest.mark.parametrize("language", ["en", "it"])
async def test_the_secret_holds_only_from_the_chapter_that_reveals_it(author, language):
    world = await add_sample(author, language)

    (nino,) = (each for each in (await world.read("/entities"))["items"] if each["name"] == "Nino")
    facts = {fact["from_chapter_id"]: fact for fact in await world.facts(nino) if fact["entity_id"] == nino["id"]}
    believed, true = facts[world.chapters[1]], facts[world.chapters[3]]
    assert "Charleroi" in true["text"]
    assert true["supersedes_id"] == believed["id"]


async def test_each_request_gives_a_copy_of_its_own(author, stranger):
    first, second = await add_sample(author, "en"), await add_sample(author, "en")

    expect(await author.delete(first.path), 204)
    assert "Tullio" in await second.names()
    expect(await stranger.get(second.path), 404)


async def test_an_unknown_language_is_refused(author):
    assert expect(await author.post("/novels/sample", json={"language": "../en"}), 422)["code"] == "invalid_request"
