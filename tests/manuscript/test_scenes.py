import asyncio
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

from roomy_core.tables.manuscript import scenes
from roomy_gateway.novels import history, packed
from roomy_gateway.novels.differences import Difference, differences
from roomy_gateway.novels.versions import keep_version
from tests.manuscript.desk import BOAT, HARBOUR
from tests.support.author import expect
from tests.support.world import paragraphs


async def test_a_save_keeps_styles_and_notes_and_marks_only_its_scene_as_changed(desk):
    scene = desk.scenes[1]
    spans = [{"text": "A "}, {"text": "Trieste", "italic": True}, {"text": "", "note": "Il porto."}, {"text": " 𝄞 <b>"}]
    untidy = [{"text": "A", "bold": False}, {"text": " "}, {"text": ""}, *spans[1:]]
    body = {"base_version_id": await desk.version(scene), "paragraphs": [{"spans": untidy}]}
    saved = await desk.call("PUT", f"/scenes/{scene}/text", **body)
    assert (saved["words"], saved["characters"], saved["revision"]) == (4, 15, 2)
    assert (await desk.read(f"/scenes/{scene}"))["paragraphs"] == [{"spans": spans}]
    assert [row.revision for row in await desk.rows(scenes)] == [1, 2, 1, 1, 1]


async def test_a_stale_tab_cannot_overwrite_newer_text_and_loses_nothing(desk):
    scene = desk.scenes[0]
    stale = await desk.version(scene)
    newer = await desk.save(scene, "Newer.")
    refusal = await desk.save(scene, "Stale.", base=stale, status=409)
    assert (refusal["code"], refusal["version_id"]) == ("scene_changed", newer["version_id"])

    await desk.call("POST", f"/scenes/{scene}/versions", 204, paragraphs=paragraphs("Stale."))
    assert await desk.version(scene) == newer["version_id"]
    await desk.save(scene, "Mine.", after_conflict=True)
    assert await desk.history(scene) == ["Mine.", "Stale.", "Newer.", HARBOUR]


async def test_of_simultaneous_saves_one_wins(desk):
    path, base = f"{desk.path}/scenes/{desk.scenes[0]}/text", await desk.version(desk.scenes[0])
    saves = (desk.author.put(path, json={"base_version_id": base, "paragraphs": paragraphs(n)}) for n in "abcd")
    assert sorted(reply.status_code for reply in await asyncio.gather(*saves)) == [200, 409, 409, 409]


async def test_a_save_whose_reply_was_lost_can_be_repeated(desk):
    base = await desk.version(desk.scenes[0])
    assert await desk.save(desk.scenes[0], "Once.", base=base) == await desk.save(desk.scenes[0], "Once.", base=base)


async def test_autosaves_coalesce_but_spare_a_version_that_is_referred_to(desk, monkeypatch):
    monkeypatch.setattr(history, "_PERIODS", ((timedelta.max, 10**12),))
    scene = desk.scenes[0]
    first = await desk.save(scene, "One")
    second = await desk.save(scene, "One two")
    async with desk.db.write(desk.author.workspace_id) as tx:
        await keep_version(tx, second["version_id"])
    await desk.save(scene, "One two three")
    await desk.save(scene, "One two three four")
    assert await desk.history(scene) == ["One two three four", "One two", HARBOUR]
    await desk.call("GET", f"/scenes/{scene}/versions/{first['version_id']}", 404)


async def test_restoring_shows_the_differences_and_keeps_the_replaced_text(desk):
    scene = desk.scenes[0]
    path = f"/scenes/{scene}/versions/{await desk.version(scene)}"
    grey = HARBOUR.replace("green", "grey")
    saved = await desk.save(scene, grey)
    assert [(d["removed"], d["added"]) for d in (await desk.read(path))["differences"]] == [("green", "grey")]
    await desk.call("POST", f"{path}/restore", 409, base_version_id="older")
    await desk.call("POST", f"{path}/restore", base_version_id=saved["version_id"])
    assert await desk.history(scene) == [HARBOUR, grey, HARBOUR]


def test_differences_come_with_their_context_in_the_paragraph():
    old = "Dawn.\n\nThe sea was green and calm.\n\nNoon.\n\nDusk."
    new = "Dawn.\n\nThe sea was dark grey and calm.\n\nNoon.\n\nA gull.\n\nDusk."
    found = [Difference("The sea was ", "green", "dark grey", " and calm."), Difference("", "", "A gull.", "")]
    assert [differences(old, new, limit) for limit in (0, 1, 9)] == [[], found[:1], found]


async def test_an_edit_flags_the_fact_that_quoted_the_old_words(desk):
    fact = await desk.plant_fact(quote="Her eyes were green")
    assert (await desk.save(desk.scenes[0], HARBOUR.replace("green", "grey")))["flagged_fact_ids"] == [fact]


async def test_the_word_limit_binds_every_way_of_adding_text(desk, monkeypatch):
    before = await desk.texts()
    monkeypatch.setattr(packed, "NOVEL_WORDS", (await desk.read())["words"] + 5)
    long = "word " * 100
    refusals = [
        await desk.save(desk.scenes[0], long, status=413),
        await desk.call("POST", "/scenes", 413, chapter_id=desk.chapters[0], paragraphs=paragraphs(long)),
        await desk.draft([[BOAT], [long]], status=413),
        expect(await desk.author.post("/novels", files={"file": ("long.txt", long.encode())}), 413),
    ]
    assert {refusal["code"] for refusal in refusals} == {"novel_too_long"}
    assert await desk.texts() == before
    assert len((await desk.author.read("/novels"))["items"]) == 1


NOON = datetime(2030, 6, 1, 12, tzinfo=UTC)


def write(saves):
    """The history that is left by these saves, each (seconds after noon, words)."""
    versions = [SimpleNamespace(id="import", origin="import", words=500, kept=False, created_at=NOON)]
    for seconds, words in saves:
        now = NOON + timedelta(seconds=seconds)
        versions.append(SimpleNamespace(id=seconds, origin="edit", words=words, kept=False, created_at=now))
        dropped = history.superfluous(versions, now)
        versions = [version for version in versions if version.id not in dropped]
    return [version.id for version in versions]


def test_history_keeps_a_version_every_ten_minutes_and_the_text_before_a_cut():
    assert write((seconds, 500) for seconds in range(0, 1500, 100)) == ["import", 500, 1100, 1400]
    assert write([(1, 510), (2, 520), (3, 300), (4, 310)]) == ["import", 2, 4]


def test_a_year_of_daily_work_leaves_a_bounded_history_that_starts_at_the_import():
    left = write((day * 86400 + minute * 60, 500) for day in range(365) for minute in (0, 15, 30))
    assert (len(left), left[0]) == (history.MOST_VERSIONS, "import")
    assert len({seconds // 86400 for seconds in left[1:]}) > 90
