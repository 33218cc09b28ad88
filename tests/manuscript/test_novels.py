from tests.support.author import expect

BOOK = """Chapter 1

Anna _ran_ to the harbour.

* * *

The boat had gone.

Chapter 2

Marco waited all night.
"""


async def test_an_imported_novel_is_listed_read_changed_and_deleted(author):
    novel = await author.import_novel(BOOK)
    path = f"/novels/{novel['id']}"
    assert [(c["number"], len(c["scenes"]), c["words"]) for c in novel["chapters"]] == [(1, 2, 9), (2, 1, 4)]
    [listed] = (await author.read("/novels"))["items"]
    assert (listed["words"], listed["chapter_count"]) == (13, 2)
    assert listed.items() <= (await author.read(path)).items()

    chapter = await author.read(f"{path}/chapters/{novel['chapters'][0]['id']}")
    first = chapter["scenes"][0]
    assert "harbour" in first["paragraphs"][0]["spans"][-1]["text"]
    assert await author.read(f"{path}/scenes/{first['id']}") == first

    changed = expect(await author.patch(path, json={"title": " Porto ", "synopsis": "A wait."}), 200)
    assert (changed["title"], changed["synopsis"], changed["revision"]) == ("Porto", "A wait.", 2)
    assert "Marco waited all night." in (await author.get(f"{path}/export?format=txt")).text

    expect(await author.delete(path), 204)
    assert expect(await author.get(path), 404)["code"] == "novel_not_found"


async def test_an_empty_novel_has_a_scene_to_write_in(author):
    novel = expect(await author.post("/novels", json={"title": "Bozza", "language": "it"}), 201)
    assert (novel["title"], novel["language"], novel["words"]) == ("Bozza", "it", 0)
    assert [len(chapter["scenes"]) for chapter in novel["chapters"]] == [1]
