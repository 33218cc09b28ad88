import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomy_core.errors import Invalid
from roomy_core.prose import plain_text
from roomy_core.tables.manuscript import scenes
from roomy_core.tables.world import facts
from roomy_gateway.novels.shift import Shift
from roomy_gateway.novels.splitting import split_at
from tests.manuscript.desk import BOAT, CHAPTERS, HARBOUR, LETTER, NIGHT, TRIAL
from tests.support.author import expect
from tests.support.world import paragraphs


async def test_only_the_kind_chapter_is_numbered_and_matter_is_not_counted(desk):
    words = (await desk.read())["words"]
    await desk.call("POST", "/chapters", 201, title="Before", kind="prologue", position=0)
    novel = await desk.call("PATCH", f"/chapters/{desk.chapters[1]}", kind="matter", title="Licence")
    assert [chapter["number"] for chapter in novel["chapters"]] == [None, 1, None, 2]
    assert (novel["chapter_count"], novel["words"]) == (2, words - len(NIGHT.split()))
    assert (await desk.read(f"/chapters/{desk.chapters[2]}"))["number"] == 2


async def test_a_chapter_joins_the_part_that_it_is_added_or_moved_to(desk):
    await desk.call("PUT", "/parts", part="Sea", chapter_ids=desk.chapters[:2])
    await desk.call("PATCH", f"/chapters/{desk.chapters[2]}", part="Land")
    await desk.call("POST", "/chapters", 201, title="Last")
    novel = await desk.call("PATCH", f"/chapters/{desk.chapters[0]}", position=2)
    assert [chapter["part"] for chapter in novel["chapters"]] == ["Sea", "Land", "Land", "Land"]
    assert await desk.texts() == [[NIGHT], [LETTER, TRIAL], [HARBOUR, BOAT], [""]]


async def test_moving_and_renaming_scenes_leaves_their_text_unchanged(desk):
    await desk.call("PATCH", f"/scenes/{desk.scenes[1]}", position=0, title="Gone")
    novel = await desk.call("PATCH", f"/scenes/{desk.scenes[2]}", chapter_id=desk.chapters[2], position=1)
    assert await desk.texts() == [[BOAT, HARBOUR], [""], [LETTER, NIGHT, TRIAL]]
    assert (novel["revision"], novel["chapters"][0]["scenes"][0]["title"]) == (3, "Gone")
    assert [row.revision for row in await desk.rows(scenes)] == [1, 1, 1, 1, 1, 3]


async def test_evidence_follows_a_scene_that_is_split_and_merged(desk):
    await desk.plant_fact(quote="Her eyes were green")
    scene = desk.scenes[0]
    split = {"base_version_id": await desk.version(scene), "offset": HARBOUR.index("Her")}
    second = (await desk.call("POST", f"/scenes/{scene}/split", **split))["scene_id"]
    halves = HARBOUR.replace(" Her", "|Her").split("|")
    assert (await desk.texts())[0] == [*halves, BOAT]
    assert [(row.scene_id, row.evidence_lost) for row in await desk.rows(facts)] == [(second, False)]
    await desk.call("POST", f"/scenes/{scene}/split", 409, **split)

    await desk.call("POST", f"/scenes/{second}/merge")
    assert (await desk.texts())[0] == ["\n\n".join(halves), BOAT]
    assert [(row.scene_id, row.evidence_lost) for row in await desk.rows(facts)] == [(scene, False)]
    assert halves[1] in await desk.history(scene)
    assert (await desk.read("/cuts"))["items"] == []


async def test_merging_chapters_does_not_advance_a_first_reader(desk):
    one, two, three = desk.chapters
    for chapter in desk.chapters:
        await desk.add_reader(chapter)
    await desk.plant_fact(from_chapter_id=three, known_from=three)
    for chapter, summary in ((two, "He waits."), (three, "The pilot did it.")):
        await desk.call("PUT", f"/chapters/{chapter}/summary", text=summary)
    novel = await desk.call("POST", f"/chapters/{three}/merge")
    assert await desk.texts() == [[HARBOUR, BOAT], [NIGHT, LETTER, TRIAL]]
    assert novel["chapters"][1]["scenes"][1]["title"] == "Chapter 3"
    assert (await desk.readers(), await desk.marks()) == ([one, one, two], [two, two])
    assert (await desk.read(f"/chapters/{two}"))["summary"] == "He waits.\n\nThe pilot did it."

    await desk.call("POST", f"/chapters/{two}/merge")
    assert await desk.readers() == ["start", "start", one]


async def test_what_a_split_chapter_revealed_holds_from_its_second_half(desk):
    three = desk.chapters[2]
    await desk.add_reader(three)
    await desk.plant_fact(quote="A letter came")
    await desk.plant_fact(from_chapter_id=three, known_from=three)
    await desk.call("PUT", f"/chapters/{three}/summary", text="The pilot did it.")
    four = (await desk.call("POST", f"/chapters/{three}/split", scene_id=desk.scenes[4]))["chapters"][3]["id"]
    assert (await desk.readers(), await desk.marks()) == ([four], [three, four, four])
    summaries = [(await desk.read(f"/chapters/{chapter}"))["summary"] for chapter in (three, four)]
    assert summaries == [None, "The pilot did it."]


async def test_a_deleted_chapter_can_be_brought_back_from_the_cuts(desk):
    one, two, three = desk.chapters
    await desk.add_reader(two)
    fact = await desk.plant_fact(quote="counting the bells", known_from=two)
    assert (await desk.call("DELETE", f"/chapters/{two}"))["flagged_fact_ids"] == [fact]
    assert (await desk.readers(), await desk.marks()) == ([one], [three, three])

    [cut] = (await desk.read("/cuts"))["items"]
    assert (await desk.read(f"/cuts/{cut['id']}"))["paragraphs"] == paragraphs(NIGHT)
    novel = await desk.call("POST", f"/cuts/{cut['id']}/restore")
    assert (novel["chapters"][2]["title"], (await desk.texts())[2]) == ("Chapter 2", [NIGHT])
    assert [row.evidence_lost for row in await desk.rows(facts)] == [False]


async def test_deleting_everything_leaves_somewhere_to_write(desk):
    await desk.call("DELETE", f"/scenes/{desk.scenes[2]}")
    for chapter in desk.chapters:
        await desk.call("DELETE", f"/chapters/{chapter}")
    assert await desk.texts() == [[""]]
    cuts = (await desk.read("/cuts"))["items"]
    assert {cut["opening"] for cut in cuts} == {HARBOUR, BOAT, NIGHT, LETTER, TRIAL}
    await desk.call("DELETE", f"/cuts/{cuts[0]['id']}", 204)
    assert (await desk.read("/cuts"))["items"] == cuts[1:]


async def test_a_refused_change_changes_nothing(desk, stranger):
    chapter, scene = desk.chapters[0], desk.scenes[0]
    await desk.call("POST", f"/chapters/{chapter}/merge", 422)
    await desk.call("POST", f"/scenes/{scene}/merge", 422)
    await desk.call("POST", f"/chapters/{chapter}/split", 422, scene_id=scene)
    await desk.call("POST", f"/scenes/{scene}/split", 422, base_version_id=await desk.version(scene), offset=9999)
    await desk.save(scene, "nul\x00", status=422)
    other = await desk.author.import_novel("Another book.")
    await desk.call("PATCH", f"/scenes/{scene}", 404, chapter_id=other["chapters"][0]["id"])
    expect(await desk.author.delete(f"/novels/{other['id']}/scenes/{scene}"), 404)
    for path in ("", "/export", "/cuts", f"/chapters/{chapter}", f"/scenes/{scene}", f"/scenes/{scene}/versions"):
        expect(await stranger.get(desk.path + path), 404)
    for path in ("", f"/chapters/{chapter}", f"/scenes/{scene}"):
        expect(await stranger.delete(desk.path + path), 404)
    assert (await desk.texts(), (await desk.read())["revision"]) == (CHAPTERS, 1)


@given(st.permutations(range(8)), st.lists(st.sampled_from([*"abcdxy", None]), min_size=8, max_size=8))
def test_no_rearrangement_lets_a_reader_learn_more(order, homes):
    before = [(chapter, [str(2 * n), str(2 * n + 1)]) for n, chapter in enumerate("abcd")]
    after = {}
    for scene, home in zip(order, homes, strict=True):
        if home:
            after.setdefault(home, []).append(str(scene))
    shift, places = Shift(before, list(after.items()), {}), list(after)
    for index, (chapter, _) in enumerate(before):
        reader = shift.reader(chapter)
        read = places[: places.index(reader) + 1] if reader else []
        assert all(int(scene) // 2 <= index for each in read for scene in after[each])
        for later, _ in before[index + 1 :]:
            assert {later, shift.mark(later), shift.heir(later)}.isdisjoint(read)


SPANS = st.fixed_dictionaries({"text": st.text("ab 𝄞", min_size=1)}, optional={"italic": st.just(True)})
NOTES = st.just({"text": "", "note": "n"})


@given(st.lists(st.fixed_dictionaries({"spans": st.lists(SPANS | NOTES, max_size=4)}), max_size=4), st.integers(0, 20))
def test_a_split_loses_no_letter_style_or_note(scene, offset):
    def marks(some):
        spans = [span for paragraph in some for span in paragraph["spans"]]
        return [(c, span.get("italic")) for span in spans for c in span.get("note", span["text"]) if c != " "]

    text = plain_text(scene)
    if not text[:offset].strip() or not text[offset:].strip():
        with pytest.raises(Invalid):
            split_at(scene, offset)
    else:
        head, tail = split_at(scene, offset)
        assert marks(head + tail) == marks(scene)
        assert plain_text(head).split() == text[:offset].split()
