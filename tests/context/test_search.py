import asyncio
import json

import pytest

from benchmarks.recall import read_set, search_all
from roomy_orchestrator.context import Inquiry, Library, build_context
from tests.support.author import expect


async def test_a_hit_says_where_it_stands(desk):
    novel = await desk("Nothing here.", "Dull.\n\n* * *\n\nShe found the 🗝 key under the mat.")
    [hit] = await novel.search("Where did she find the keys?")
    assert (hit["chapter_id"], hit["scene_id"]) == (novel.chapters[1], novel.scenes[2])
    assert hit["text"] == "She found the 🗝 key under the mat."[hit["start"] : hit["end"]]


async def test_elision_accents_slips_and_unspaced_scripts(desk):
    novel = await desk(
        "Il castello dell’Innominato era in alto.", "Nicolo\u0300 vide Gertrude.", "林黛玉走进来", "玉林走"
    )
    await novel.call("PATCH", "", 200, language="it")
    for query, chapter in {
        "l'innominato": 0,
        "castelli": 0,
        "nicolò": 1,
        "Getrude": 1,
        "chi vede?": 1,
        "黛玉": 2,
    }.items():
        assert (await novel.search(query))[0]["chapter_id"] == novel.chapters[chapter], query


async def test_aliases_find_each_other(desk):
    novel = await desk("The old fox smiled.", "Marta left.", "A fox and an old dog.")
    await novel.add("Marta", aliases=["the old fox", "Zuzu"])
    for name in ("Marta", "zuzu"):
        assert {hit["chapter_id"] for hit in await novel.search(name)} == set(novel.chapters[:2])


@pytest.mark.parametrize("query", ["", "the", '"(* OR -:\\', "zzzz", "é" * 2000])
async def test_a_query_is_only_text(desk, query):
    assert await (await desk("The cat sat.")).search(query) == []


async def test_another_workspace_cannot_search_a_cached_novel(desk, stranger):
    novel = await desk("The cat sat.")
    assert await novel.search("cat")
    assert expect(await stranger.get(f"{novel.path}/search?q=cat"), 404)["code"] == "novel_not_found"


async def test_an_edit_is_searchable_at_once_and_a_held_book_does_not_change(desk):
    novel = await desk("A door.", "Her eyes were green.")
    assert await novel.search("green")
    before = await novel.book()
    await novel.rewrite(novel.scenes[1], "Her eyes were grey.")
    assert (await novel.search("green"), len(await novel.search("grey"))) == ([], 1)
    after = await novel.book()
    assert before.manuscript.passage(1).text == "Her eyes were green."
    assert after.manuscript.passage(0).scene is before.manuscript.passage(0).scene


async def test_matter_is_not_read_until_it_becomes_a_chapter(desk):
    novel = await desk("A door.", "A licence.")
    for kind, hits in (("matter", 0), ("chapter", 1)):
        await novel.call("PATCH", f"/chapters/{novel.chapters[1]}", 200, kind=kind)
        assert len(await novel.search("licence")) == hits


async def test_a_book_is_built_once_and_the_cache_is_bounded(desk, db):
    first, second = await desk("One."), await desk("Two.")
    first.library = second.library = Library(db, max_bytes=1000)
    books = await asyncio.gather(*(first.book() for _ in range(5)))
    assert len(set(books)) == 1
    await second.book()
    assert await first.book() is not books[0]


async def test_known_revisions_need_no_database(desk):
    novel = await desk("One.")
    book = await novel.book()
    expect(await novel.author.delete(novel.path), 204)
    assert await novel.library.open(novel.author.workspace_id, novel.novel["id"], book.revisions) is book


async def test_recall_on_a_real_novel(author, test_data):
    stories, questions = read_set(test_data / "passage-qa/pinocchio-summaries.jsonl")
    rankings = await search_all(author, stories, questions)
    assert sum(bool(each.scenes & set(found[:5])) for each, found in zip(questions, rankings, strict=True)) >= 34


@pytest.mark.parametrize("dialect", ["sqlite"], indirect=True)
async def test_every_alias_of_every_real_cast_brings_its_entity(desk, test_data):
    casts = sorted((test_data / "casts").glob("*.json"))
    assert casts
    for path in casts:
        # Only a novel too long to be sent whole makes the entities compete for room.
        novel = await desk("One.", padding=700)
        await novel.import_list(path.read_bytes(), path.name)
        book = await novel.book()
        for entity in json.loads(path.read_text()):
            for name in (entity["name"], *entity["aliases"]):
                for question in (f"What does {name.lower()} want?", f"Parlami di {name}."):
                    reading = (await build_context(book, Inquiry(question, (), 32_000))).reading
                    assert entity["name"] in [each["name"] for each in reading["entities"]], (path.name, question)
