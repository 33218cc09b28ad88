import asyncio
import subprocess
from types import SimpleNamespace

import pytest

from roomy_core.reviews import same_finding
from roomy_gateway.novels.queries import lock
from tests.support.author import eventually, expect
from tests.support.reviews import (
    ASSESSMENT,
    BROWN,
    GREEN,
    LOSS,
    RECALLED,
    SLOW,
    Reviewed,
    passages,
    problem,
    quoted,
    section,
)
from tests.support.world import book

CONTRADICTION = ("contradiction", GREEN, BROWN)
PACING = ("pacing", "he counted the crates again")
SHAPE = ("structure", "The customs house was")


def path_of(review, kind):
    finding = next(each for each in review["findings"] if each["kind"] == kind)
    return f"/reviews/{review['id']}/findings/{finding['id']}"


async def test_a_review_reads_every_chapter_and_ranks_its_findings(novel, provider):
    anna = await novel.add("Anna")
    estimate = await novel.read("/reviews/estimate")
    review = await novel.review()
    report = review["report"]
    assert (review["status"], review["resumable"], review["outdated"]) == ("completed", False, False)
    assert (estimate["chapters"], estimate["words"], estimate["price"]) == (3, review["words"], None)
    assert quoted(review) == [CONTRADICTION, PACING, SHAPE]
    assert (report["assessment"], report["pacing"]) == (ASSESSMENT, "The second is slow.")
    assert [(each["number"], each["read"]) for each in report["chapters"]] == [(n, "whole") for n in (1, 2, 3)]
    assert [(each["name"], each["entity_id"], each["by_chapter"]) for each in report["characters"]] == [
        ("Anna", anna["id"], [2, 1, 2]),
        ("Marco", None, [1, 1, 1]),
    ]
    assert all(each["arc"] for each in report["characters"])
    assert len(passages(provider)) == 3
    run = await novel.author.read(f"/runs/{review['run_id']}")
    assert {call["scope"] for call in run["calls"]} == {"structure"}


async def test_a_quotation_that_is_not_there_drops_its_finding(novel, editor):
    editor.problems[SLOW] += [problem("Marco flew over the harbour"), problem("Marco"), problem("")]
    editor.problems[GREEN] = [problem('"HER EYES  were green...bottle glass"', kind="prose", severity="minor")]
    editor.shape[0]["chapters"] = [9]
    review = await novel.review()
    assert quoted(review) == [CONTRADICTION, PACING, ("prose", "her eyes were green as bottle glass")]
    assert review["report"]["dropped"] == 4


async def test_one_event_recalled_later_is_not_a_contradiction_without_two_quotations(novel, editor):
    invented = "Anna miscarried for a second time in May."
    editor.facts |= {RECALLED: ("Anna", invented), "Nobody came": ("Anna", "lost the child she was carrying")}
    editor.pairs = [(LOSS, invented, "A second miscarriage."), (LOSS, LOSS, "It happens twice.")]
    ordinary = editor.review_continuity

    def also_two_cuts_of_one_sentence(request):
        lines = enumerate(section(request, "statements").splitlines(), 1)
        first, second = (number for number, line in lines if LOSS in line)
        claim = {"first": first, "second": second, "text": "Twice.", "verdict": "contradiction", "severity": "major"}
        taken_back = claim | {"first": 1, "verdict": "compatible"}
        return {"contradictions": [claim, taken_back, *ordinary(request)["contradictions"]]}

    editor.review_continuity = also_two_cuts_of_one_sentence
    review = await novel.review()
    assert quoted(review) == [PACING, SHAPE]
    assert review["report"]["dropped"] == 3


async def test_edits_after_acceptance_do_not_reach_the_review(novel, editor, provider):
    gate, canon = asyncio.Event(), "Her eyes are grey."
    anna = await novel.add("Anna", {"text": canon}, {"text": "She is a spy.", "status": "pending"})
    editor.pairs.append((canon, GREEN, "The World has her eyes grey."))

    async def held(request):
        await gate.wait()
        return editor(request)

    provider.script = held
    run_id = await novel.start()
    await novel.rewrite(novel.scenes[0], "Zebras crossed the square.")
    await novel.add_fact(anna, "She keeps zebras.")
    await novel.call("DELETE", f"/scenes/{novel.scenes[1]}", 200)
    assert expect(await novel.author.post(f"{novel.path}/reviews"), 409)["code"] == "run_in_progress"
    gate.set()
    await novel.author.watch(run_id)
    review = await novel.latest()
    assert quoted(review) == [CONTRADICTION, ("world", GREEN), PACING, SHAPE]
    assert (review["findings"][1]["canon"], review["outdated"]) == (canon, True)
    assert not any("ebras" in request.prompt or "spy" in request.prompt for request in provider.requests)


async def test_what_is_deliberate_stays_dismissed_however_it_is_worded(novel, editor, provider):
    first = await novel.review()
    for kind in ("contradiction", "pacing", "structure"):
        await novel.call("PUT", f"{path_of(first, kind)}/dismissal", 204)
    await novel.call("DELETE", f"/reviews/{first['id']}", 204)
    await novel.rewrite(novel.scenes[2], f"Snow fell all night. {SLOW.replace('and then', 'then')} Anna did not come.")
    editor.problems = {
        "Snow": [problem("Marco counted the crates", "Repetitive.", kind="prose")],
        GREEN: [problem("green as bottle glass", "A worn simile.", kind="prose")],
    }
    editor.pairs = [(BROWN, GREEN, "Eye colour differs.")]
    provider.requests.clear()
    second = await novel.review()
    assert quoted(second) == [("prose", "green as bottle glass")]
    assert len(quoted(second, dismissed=True)) == 3
    (letter,) = (request for request in provider.requests if request.schema_name == "review_assessment")
    assert section(letter, "findings") == "A worn simile."

    await novel.call("DELETE", f"{path_of(second, 'contradiction')}/dismissal", 204)
    assert quoted(await novel.latest())[0] == CONTRADICTION


def test_a_departure_from_the_world_is_not_hidden_by_another_complaint_about_its_sentence():
    world, prose = (SimpleNamespace(kind=kind, quotations=[{"sentence": GREEN}]) for kind in ("world", "prose"))
    assert same_finding(world, world)
    assert not same_finding(world, prose)
    assert not same_finding(prose, world)


async def test_a_finding_follows_its_passage_through_edits(novel):
    path = path_of(await novel.review(), "contradiction") + "/places"
    first, second = novel.scenes[:2]

    async def place():
        return tuple((await novel.read(path))["items"][0].values())

    assert await place() == (first, 20, 20 + len(GREEN), False)
    await novel.rewrite(first, f"😀 {GREEN}")
    assert await place() == (first, 2, 2 + len(GREEN), False)
    await novel.rewrite(first, "It was a long wait on the quay. " + GREEN.replace("green", "brown"))
    assert await place() == (first, 32, 32 + len(GREEN), True)
    await novel.rewrite(first, "Rain.")
    assert await place() == (first, None, None, True)
    await novel.rewrite(second, GREEN)
    assert await place() == (second, 0, len(GREEN), False)


@pytest.mark.parametrize("extension", ["md", "docx"])
async def test_an_export_holds_the_letter_and_no_live_markup(novel, editor, extension):
    hostile = "# <script>alert(1)</script> ![x](pic.png) [y](page.html) *z* </w:t> &amp; {title}"
    editor.assessment += f"\n{hostile}"
    editor.problems[SLOW][0]["text"] = hostile
    await novel.call("PATCH", "", 200, title=hostile)
    review = await novel.review()
    await novel.call("PUT", f"{path_of(review, 'structure')}/dismissal", 204)
    response = await novel.author.get(f"{novel.path}/reviews/{review['id']}/export", params={"format": extension})

    def as_read(to):
        command = ["pandoc", "--wrap=none", "-s", "-f", {"md": "gfm", "docx": "docx"}[extension], "-t", to]
        return subprocess.run(command, input=response.content, capture_output=True, check=True).stdout.decode()

    text, tree = await asyncio.to_thread(as_read, "plain"), await asyncio.to_thread(as_read, "json")
    assert text.count(hostile) == 3
    assert f"{BROWN} (Chapter 3)" in text
    assert text.index("Marked as deliberate") < text.index("The middle only waits.")
    assert not any(f'"{node}"' in tree for node in ("RawInline", "RawBlock", "Link", "Image", "Emph"))


async def test_an_italian_novel_is_reviewed_in_italian(author, editor, provider):
    text = "Capitolo 1\n\nLa nave non era ancora arrivata, e Anna aspettava sul molo con la lettera che le aveva dato."
    novel = await Reviewed.of(author, text)
    review = await novel.review()
    assert all("in italiano" in request.last for request in provider.requests)
    exported = await author.get(f"{novel.path}/reviews/{review['id']}/export?format=md")
    assert "## Giudizio" in exported.text


async def test_an_empty_novel_is_refused_and_chat_starts_no_review(novel, author):
    empty = expect(await author.post("/novels", json={"title": "Blank"}), 201)
    assert expect(await author.post(f"/novels/{empty['id']}/reviews"), 422)["code"] == "nothing_to_review"
    await (await author.new_chat(novel.novel)).ask("What do you think of the novel?")
    assert (await novel.read("/reviews"))["items"] == []


async def test_deleting_a_review_stops_it(author, provider):
    provider.script = lambda _: asyncio.Event().wait()
    novel = await Reviewed.of(author, book([[GREEN]]))
    run_id = await novel.start()
    await eventually(lambda: provider.requests)
    await novel.call("DELETE", f"/reviews/{(await novel.latest())['id']}", 204)
    assert (await author.watch(run_id)).outcome == "cancelled"
    assert (await novel.read("/reviews"))["items"] == []


async def test_a_chapter_summary_does_not_outdate_a_review(novel):
    await novel.review()
    await novel.call("PUT", f"/chapters/{novel.chapters[0]}/summary", 200, text="She waits.")
    assert not (await novel.latest())["outdated"]


async def test_a_change_that_waited_for_the_snapshot_outdates_the_review_for_good(novel, author, db, provider):
    async with db.write(author.workspace_id) as tx:
        await lock(tx, novel.path.rpartition("/")[2])
        starting = asyncio.create_task(novel.start())
        await asyncio.sleep(0.5)
        deleting = asyncio.create_task(novel.call("DELETE", f"/scenes/{novel.scenes[0]}", 200))
        await asyncio.sleep(0.5)
    await author.watch(await starting)
    await deleting
    await novel.call("PUT", f"/chapters/{novel.chapters[1]}/summary", 200, text="He counts.")
    read_the_deleted_scene = GREEN in "".join(passages(provider))
    assert (await novel.latest())["outdated"] == read_the_deleted_scene
