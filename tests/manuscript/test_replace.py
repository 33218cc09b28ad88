import random
import re

import pytest

from roomy_core.prose import plain_text
from tests.manuscript.desk import BOAT, HARBOUR, Desk
from tests.support.world import book


async def replace(desk, text, replacement, status=200, **more):
    body = {"text": text, "replacement": replacement, "revision": (await desk.read())["revision"]} | more
    return await desk.call("POST", "/replacements", status, **body)


async def write(desk, *paragraphs):
    scene = desk.scenes[0]
    body = {"base_version_id": await desk.version(scene), "paragraphs": [{"spans": spans} for spans in paragraphs]}
    await desk.call("PUT", f"/scenes/{scene}/text", **body)


async def written(desk):
    return (await desk.read(f"/scenes/{desk.scenes[0]}"))["paragraphs"]


async def test_matches_are_counted_and_paged_in_reading_order(desk):
    await desk.save(desk.scenes[0], "🌊 İ", "The pilot’s boat, the other.")
    found = await desk.read("/matches", text="the", whole_word=True, offset=1, limit=2)
    assert (found["total"], found["revision"]) == (10, (await desk.read())["revision"])
    places = [(each["scene_id"], each["start"], each["end"]) for each in found["items"]]
    assert places == [(desk.scenes[0], 23, 26), (desk.scenes[1], 0, 3)]
    assert [[each["before"], each["text"], each["after"]] for each in found["items"]] == [
        ["The pilot’s boat, ", "the", " other."],
        ["", "The", " boat had gone, and nobody on the quay"],
    ]
    for text, total in (("the", 11), ("PILOT'S", 1), (".*", 0)):
        assert (await desk.read("/matches", text=text))["total"] == total
    assert (await desk.read("/matches", text="The", match_case=True))["total"] == 2


async def test_styles_footnotes_and_capitals_survive(desk):
    note = {"text": "", "note": "On Anna."}
    await write(
        desk,
        [{"text": "An", "italic": True}, note, {"text": "na, "}, {"text": "ANNA!", "bold": True}],
        [{"text": "Hosanna, anna’s Anna"}, note],
    )
    assert (await replace(desk, "anna", r"élise\1", whole_word=True))["replaced"] == 4
    assert [each["spans"] for each in await written(desk)] == [
        [{"text": r"Élise\1", "italic": True}, note, {"text": ", "}, {"text": r"ÉLISE\1!", "bold": True}],
        [{"text": r"Hosanna, élise\1’s Élise\1"}, note],
    ]


async def test_skipped_matches_stay_and_the_old_text_outlasts_later_autosaves(desk):
    await desk.save(desk.scenes[0], "A boat, a boat.")
    skip = [{"scene_id": desk.scenes[0], "start": 2}, {"scene_id": desk.scenes[1], "start": 4}]
    done = await replace(desk, "boat", "ship", skip=skip)
    assert (done["replaced"], done["scenes"], done["revision"]) == (1, 1, (await desk.read())["revision"])
    assert (await desk.texts())[0] == ["A boat, a ship.", BOAT]
    await desk.save(desk.scenes[0], "A boat, a ship!")
    assert {"A boat, a boat.", HARBOUR} < set(await desk.history(desk.scenes[0]))
    assert await desk.history(desk.scenes[1]) == [BOAT]


async def test_a_refused_or_idle_replacement_changes_nothing(desk, monkeypatch):
    stale = (await desk.read("/matches", text="the"))["revision"]
    await desk.save(desk.scenes[1], "a" * 30_000)
    before = await desk.read()
    assert (await replace(desk, "the", "a", 409, revision=stale))["code"] == "novel_changed"
    assert (await replace(desk, "the", "a", 422, skip=[{"scene_id": desk.scenes[0], "start": 1}]))[
        "code"
    ] == "not_a_match"
    assert (await replace(desk, "a", "b" * 200, 413))["code"] == "replacement_too_large"
    for text, replacement in (("", "a"), ("a\n\nb", "a"), ("a", "b\n")):
        await replace(desk, text, replacement, 422)
    assert (await replace(desk, "Anna", "Anna", match_case=True))["scenes"] == 0
    monkeypatch.setattr("roomy_gateway.novels.packed.NOVEL_WORDS", before["words"])
    assert (await replace(desk, "Anna", "Anna Maria", 413))["code"] == "novel_too_long"
    assert await desk.read() == before


async def test_a_respelled_quotation_keeps_its_evidence_and_an_erased_one_is_flagged(desk):
    quotes = ("Anna ran down to the harbour", "green as bottle glass")
    anna = await desk.add("Anna", *({"text": f"Anna: {quote}", "quote": quote} for quote in quotes))
    assert (await replace(desk, "Anna", "Elisabetta"))["flagged_fact_ids"] == []
    assert (await replace(desk, quotes[1], ""))["flagged_fact_ids"] == [anna["facts"][1]["id"]]
    kept = (await desk.facts(anna))[0]
    assert (kept["text"], kept["quote"]) == (f"Anna: {quotes[0]}", "Elisabetta ran down to the harbour")
    assert await desk.names() == ["Anna"]


async def test_a_long_novel_is_replaced_throughout(author):
    desk = await Desk.of(author, book([[f"{HARBOUR} " * 1500 + "End."]] * 6))
    assert (await desk.read("/matches", text="Anna", offset=8999))["items"][0]["scene_id"] == desk.scenes[-1]
    await replace(desk, "Anna", "Ada", 422, skip=[{"scene_id": desk.scenes[0], "start": 1}])
    assert (await replace(desk, "Anna", "Ada"))["replaced"] == 9000
    assert (await desk.read("/matches", text="Ada ran"))["total"] == 9000


@pytest.mark.parametrize("whole_word", [False, True])
async def test_it_agrees_with_replacing_in_the_plain_text(desk, whole_word):
    chance = random.Random(7)

    def letters(fewest, most):
        return "".join(chance.choices("qqqzz .🌊", k=chance.randint(fewest, most)))

    def span():
        styled = {"text": letters(1, 6), "italic": chance.random() < 0.5}
        return styled if chance.random() < 0.8 else {"text": "", "note": "qz"}

    def notes(paragraphs):
        return [sum("note" in span for span in each["spans"]) for each in paragraphs]

    edge = r"(?!(?<=\w)\w)" if whole_word else ""
    for _ in range(30):
        await write(desk, *([span() for _ in range(8)] for _ in range(3)))
        before, text, replacement = await written(desk), letters(1, 3), letters(0, 4)
        await replace(desk, text, replacement, whole_word=whole_word)
        after = await written(desk)
        assert plain_text(after) == re.sub(edge + re.escape(text) + edge, replacement, plain_text(before))
        assert notes(after) == notes(before)
