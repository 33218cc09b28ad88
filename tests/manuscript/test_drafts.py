import random
from copy import deepcopy

import pytest

from roomy_core.prose import paragraph_text
from roomy_core.tables.manuscript import scenes
from roomy_gateway.documents.reading import read_manuscript
from roomy_gateway.novels import history, versions
from roomy_gateway.novels.draft_plan import plan_draft
from roomy_gateway.novels.packed import StoredChapter, StoredScene, pack
from tests.manuscript.desk import BOAT, CHAPTERS, HARBOUR, LETTER, NIGHT, TRIAL
from tests.support.author import expect
from tests.support.world import paragraphs

GREY = HARBOUR.replace("green", "grey")
STORM = "Rain swept over every roof of that unlucky town."


def listed(changes):
    return [(each["change"], each["scene_id"], each["edited_here"]) for each in changes["scenes"]]


async def test_the_same_file_changes_nothing(desk):
    changes = await desk.draft(CHAPTERS)
    assert (changes["unchanged"], changes["scenes"], changes["chapters"]) == (5, [], [])
    assert [row.revision for row in await desk.rows(scenes)] == [1] * 5


async def test_a_draft_is_previewed_then_applied_and_keeps_ids_chats_and_canon(desk):
    harbour, boat, night, letter, trial = desk.scenes
    await desk.add_reader(desk.chapters[1])
    lost, _ = await desk.plant_fact(quote="Her eyes were green"), await desk.plant_fact(quote="the pilot confessed")
    await desk.call("PATCH", f"/scenes/{night}", title="Bells")
    draft = [[STORM], [GREY], [NIGHT], [TRIAL, LETTER]]

    preview = await desk.draft(draft, "/draft/preview")
    assert listed(preview) == [
        ("added", None, False),
        ("changed", harbour, False),
        ("moved", trial, False),
        ("removed", boat, False),
    ]
    assert [(d["removed"], d["added"]) for d in preview["scenes"][1]["differences"]] == [("green", "grey")]
    assert [each["change"] for each in preview["chapters"]] == ["added", "renamed", "renamed", "renamed"]
    assert await desk.texts() == CHAPTERS

    applied = await desk.draft(draft, f"/draft?revision={preview['revision']}")
    chapters = (await desk.read())["chapters"]
    assert (applied["flagged_fact_ids"], await desk.texts()) == ([lost], draft)
    assert [chapter["id"] for chapter in chapters[1:]] == desk.chapters
    assert [scene["id"] for chapter in chapters[1:] for scene in chapter["scenes"]] == [harbour, night, trial, letter]
    assert (chapters[2]["scenes"][0]["title"], await desk.readers()) == ("Bells", [desk.chapters[1]])
    assert [row.revision for row in await desk.rows(scenes)] == [3, 1, 1, 1, 3]


async def test_what_was_written_in_the_editor_is_pointed_out_and_kept(desk):
    mine = f"{NIGHT} He never slept."
    await desk.save(desk.scenes[2], mine)
    added = await desk.call("POST", "/scenes", 201, chapter_id=desk.chapters[0], paragraphs=paragraphs(STORM))
    assert listed(await desk.draft(CHAPTERS)) == [
        ("changed", desk.scenes[2], True),
        ("removed", added["scene_id"], True),
    ]
    assert await desk.history(desk.scenes[2]) == [NIGHT, mine, NIGHT]
    assert [cut["opening"] for cut in (await desk.read("/cuts"))["items"]] == [STORM]


async def test_a_preview_that_is_out_of_date_is_not_applied(desk):
    preview = await desk.draft([[GREY], [BOAT]], "/draft/preview")
    await desk.save(desk.scenes[0], "Written since.")
    refusal = await desk.draft([[GREY], [BOAT]], f"/draft?revision={preview['revision']}", 409)
    assert (refusal["code"], (await desk.texts())[0][0]) == ("novel_changed", "Written since.")


async def test_a_scene_rewritten_from_scratch_keeps_its_history(desk):
    changes = await desk.draft([[HARBOUR, BOAT], [STORM], [LETTER, TRIAL]])
    assert listed(changes) == [("changed", desk.scenes[2], False)]


async def test_a_new_chapter_in_the_place_of_matter_is_story(desk):
    await desk.call("PATCH", f"/chapters/{desk.chapters[2]}", kind="matter", title="Licence")
    await desk.draft([*CHAPTERS[:2], [STORM]])
    assert [chapter["number"] for chapter in (await desk.read())["chapters"]] == [1, 2, 3]


def test_a_heavily_revised_and_shuffled_novel_is_matched_chapter_for_chapter(test_data):
    manuscript = read_manuscript((test_data / "novels/pinocchio.txt").read_bytes(), "pinocchio.txt")
    stored = [
        StoredChapter(
            c.title,
            c.title,
            c.kind,
            c.part,
            [StoredScene(f"{n}.{m}", "", s.words, "import", s.paragraphs.decode()) for m, s in enumerate(c.scenes)],
        )
        for n, c in enumerate(pack(manuscript).chapters)
    ]
    chance, draft = random.Random(1), deepcopy(manuscript)
    order = [n for n, chapter in enumerate(draft.chapters) if chapter.kind == "chapter"]
    chance.shuffle(order)
    draft.chapters = [draft.chapters[n] for n in order]
    for chapter in draft.chapters:
        chapter.title = ""
        for scene in chapter.scenes:
            texts = (paragraph_text(paragraph).split() for paragraph in scene.paragraphs)
            scene.paragraphs = paragraphs(*(" ".join(w if chance.random() > 0.3 else "xx" for w in t) for t in texts))
    _, planned = plan_draft(stored, pack(draft))
    assert [chapter.scenes[0].id for chapter in planned] == [f"{n}.0" for n in order]


async def test_repeated_drafts_leave_a_bounded_history(desk, monkeypatch):
    monkeypatch.setattr(history, "MOST_VERSIONS", 3)
    monkeypatch.setattr(versions, "MOST_VERSIONS", 3)
    for number in range(4):
        await desk.draft([[f"{HARBOUR} {number}", BOAT], *CHAPTERS[1:]])
    assert await desk.history(desk.scenes[0]) == [f"{HARBOUR} 3", f"{HARBOUR} 2", HARBOUR]


@pytest.mark.parametrize("kind", ["docx", "md"])
async def test_an_export_comes_back_as_a_draft_with_no_changes(desk, kind):
    spans = [{"text": "<<A "}, {"text": "Trieste", "italic": True}, {"text": "", "note": "Il porto."}, {"text": ">>"}]
    body = {"base_version_id": await desk.version(desk.scenes[1]), "paragraphs": [{"spans": spans}]}
    await desk.call("PUT", f"/scenes/{desk.scenes[1]}/text", **body)
    exported = await desk.author.get(f"{desk.path}/export", params={"format": kind})
    files = {"file": (f"draft.{kind}", exported.content)}
    changes = expect(await desk.author.post(f"{desk.path}/draft/preview", files=files), 200)
    assert (changes["unchanged"], changes["scenes"], changes["chapters"]) == (5, [], [])
