import pytest

from roomy_core.prose import count_cartelle, count_characters, count_words, plain_text
from roomy_gateway.novels import packed
from roomy_gateway.novels.offload import LIGHT_BYTES
from roomy_gateway.novels.shapes import ChapterText, ImportedNovel, Novel, Rearranged, SceneText
from tests.support.author import expect
from tests.support.world import book, paragraphs

BOOK = """Chapter 1

Anna ran to the harbour.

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
    assert plain_text(first["paragraphs"]) == "Anna ran to the harbour."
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


@pytest.mark.parametrize(("begun_as", "ends_as"), [("en", "it"), ("fr", "fr")])
@pytest.mark.parametrize("typed", [True, False], ids=["typed", "draft"])
async def test_an_empty_novel_takes_the_language_of_its_first_page(author, typed, begun_as, ends_as):
    novel = expect(await author.post("/novels", json={"title": "Bozza", "language": begun_as}), 201)
    path = f"/novels/{novel['id']}"
    scene = f"{path}/scenes/{novel['chapters'][0]['scenes'][0]['id']}"

    async def write(text):
        if typed:
            body = {"base_version_id": (await author.read(scene))["version_id"], "paragraphs": paragraphs(text)}
            expect(await author.put(f"{scene}/text", json=body), 200)
        else:
            expect(await author.post(f"{path}/draft", files={"file": ("draft.txt", text.encode())}), 200)
        return (await author.read(path))["language"]

    page = "Le ragazze non parlavano con il barcaiolo, che era stanco. " * 30
    assert await write(page) == ends_as
    assert bool((await author.read(f"{path}/search", q="parlare"))["items"]) == (ends_as == "it")
    expect(await author.patch(path, json={"language": "en"}), 200)
    assert await write(f"{page}E la notte finì.") == "en"


async def test_a_large_book_goes_in_and_out_through_another_process(author):
    line = "Però la nave non tornò mai più in quel porto."
    scenes = [["\n\n".join([f"{n} {line}"] * 40)] * 3 for n in range(100, 220)]
    assert len(book(scenes)) > LIGHT_BYTES
    novel = await author.import_novel(book(scenes))
    assert (novel["chapter_count"], novel["words"]) == (120, 120 * 3 * 40 * 11)
    exported = await author.get(f"/novels/{novel['id']}/export", params={"format": "txt", "separator": "§"})
    assert exported.text.count(line) == 120 * 3 * 40
    assert exported.text.count("§") == 240


async def test_a_refused_file_names_its_cause_and_leaves_nothing(author):
    damaged = expect(await author.post("/novels", files={"file": ("book.docx", b"PK\x03\x04" + bytes(99))}), 422)
    assert damaged["code"] == "damaged_file"
    assert expect(await author.post("/novels", files={"other": ("book.txt", b"Text.")}), 422)["code"] == "file_missing"
    for body in (b"", b"[]", b'{"title": " "}', b'{"title": "\\u0000"}', b"\xff"):
        expect(await author.post("/novels", content=body), 422)
    assert (await author.read("/novels"))["items"] == []


async def test_the_list_of_novels_is_paged(author):
    for title in "ABC":
        await author.post("/novels", json={"title": title})
    first = await author.read("/novels", limit=2)
    rest = await author.read("/novels", cursor=first["next"])
    assert ([novel["title"] for novel in first["items"] + rest["items"]], rest["next"]) == (["C", "B", "A"], None)


def test_counts_follow_word_processors_and_publishers():
    assert (count_words("— Vieni, dell’Innominato\n\ndisse"), count_words("林黛玉 said so")) == (4, 5)
    assert (count_characters("a b\n\nc"), count_cartelle(4500)) == (4, 2.5)


async def test_replies_built_without_their_models_still_match_them(desk):
    replies = {
        ImportedNovel: await desk.author.import_novel(BOOK),
        Novel: await desk.read(),
        ChapterText: await desk.read(f"/chapters/{desk.chapters[0]}"),
        SceneText: await desk.read(f"/scenes/{desk.scenes[0]}"),
        Rearranged: await desk.call("POST", "/chapters", 201, title="More"),
    }
    for model, body in replies.items():
        assert model.model_validate(body).model_dump(mode="json") == body


async def test_a_file_of_endless_scene_breaks_is_refused(author, monkeypatch):
    monkeypatch.setattr(packed, "IMPORTED_SCENES", 2)
    refusal = expect(await author.post("/novels", files={"file": ("book.txt", BOOK.encode())}), 413)
    assert refusal["code"] == "too_many_scenes"
