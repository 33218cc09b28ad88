import asyncio
import threading

import pytest

from roomy_core import evidence
from tests.support.author import eventually


@pytest.fixture
async def anna(world):
    return await world.add("Anna", {"text": "Green eyes", "quote": "Anna Rossi had green eyes"})


async def test_an_edit_flags_the_fact_and_undoing_it_clears_the_flag(world, anna):
    await world.rewrite(world.scenes[0], "Anna Rossi had grey eyes.")
    [fact] = (await world.proposals(view="flagged"))["Anna"]["facts"]
    assert (fact["status"], fact["evidence_lost"]) == ("canon", True)
    assert await world.read("/proposals/count") == {"undecided": 0, "flagged": 1}
    await world.rewrite(world.scenes[0], "Yes: Anna Rossi had “green” eyes.")
    assert await world.proposals(view="flagged") == {}
    place = await world.read(f"/facts/{fact['id']}/evidence")
    assert place == {"scene_id": world.scenes[0], "start": 5, "end": 32}


@pytest.mark.parametrize("cut_first", [True, False])
async def test_a_quotation_is_followed_to_another_scene_and_chapter(world, anna, cut_first):
    edits = [(world.scenes[0], "She kept the ferry."), (world.scenes[3], "In May, Anna Rossi had green eyes.")]
    for edit in edits if cut_first else edits[::-1]:
        await world.rewrite(*edit)
    [fact] = await world.facts(anna)
    assert (fact["evidence_lost"], fact["scene_id"]) == (False, world.scenes[3])
    assert fact["from_chapter_id"] == world.chapters[2]


async def test_no_write_waits_while_a_quotation_is_looked_for(world, anna, monkeypatch):
    looking, may_go_on, find = threading.Event(), threading.Event(), evidence._find_loosely

    def slowly(rows, quotes):
        looking.set()
        may_go_on.wait()
        return find(rows, quotes)

    monkeypatch.setattr(evidence, "_find_loosely", slowly)
    adding = asyncio.create_task(world.add_fact(anna, "Married", quote="anna married james"))
    try:
        await eventually(looking.is_set)
        await world.add("James")
    finally:
        may_go_on.set()
    assert (await adding)["scene_id"] == world.scenes[3]
