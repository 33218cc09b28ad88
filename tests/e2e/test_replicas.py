"""Which orchestrator gets a novel's runs, when there are several gateways and several orchestrators."""

import asyncio
from collections import defaultdict

import pytest

from roomy_core.db import select
from roomy_core.tables.runs import runs
from tests.support import servers
from tests.support.author import Author, Chat, expect
from tests.support.chat import NOVEL, held_answer
from tests.support.stack import Hosted


@pytest.fixture(scope="module")
async def stack(tmp_path_factory, routes_file, postgres_server, amqp_url):
    database = await servers.create_database(postgres_server)
    replicas = {"gateway": 2, "orchestrator": 2}
    async with Hosted(tmp_path_factory.mktemp("replicas"), routes_file, database, amqp_url, replicas, max_runs=2) as it:
        yield it


@pytest.fixture
async def author(stack):
    async with await stack.author() as client:
        yield client


async def owners_by_novel(stack, author):
    owners = defaultdict(set)
    async with stack.db.read(author.workspace_id) as tx:
        for run in await tx.all(select(runs)):
            owners[run.novel_id].add(run.owner)
    return owners


async def test_every_gateway_sends_a_novel_to_the_same_orchestrator(stack, author, provider):
    async with Author(stack.urls[1], author.token) as elsewhere:
        for _ in range(24):
            chat = await author.new_chat(await author.import_novel(NOVEL))
            for client in (author, elsewhere, author):
                await Chat(client, chat.novel_id, chat.id).ask("Chi?")
    owners = (await owners_by_novel(stack, author)).values()
    # On a busy machine a nudge can be late, and then the sweep of either replica takes the run.
    assert sum(len(each) == 1 for each in owners) >= 22
    assert len(set().union(*owners)) == 2


async def test_a_novel_overflows_from_a_full_orchestrator_to_another(stack, author, provider):
    gate, novel = asyncio.Event(), await author.import_novel(NOVEL)
    provider.script = lambda _: held_answer(gate)
    run_ids = [await (await author.new_chat(novel)).send("Chi?") for _ in range(4)]
    for run_id in run_ids:
        await author.watch(run_id, until=lambda events: events.text)
    assert len((await owners_by_novel(stack, author))[novel["id"]]) == 2
    gate.set()
    assert {(await author.watch(run_id)).outcome for run_id in run_ids} == {"success"}


async def test_a_search_that_its_own_orchestrator_cannot_answer_goes_to_another(stack, author):
    paths = [f"/novels/{(await author.import_novel(NOVEL))['id']}/search" for _ in range(10)]
    for path in paths:
        await author.read(path, q="faro")
    paused = stack.processes["orchestrator"][0]
    paused.pause()
    try:
        replies = await asyncio.gather(*(author.get(path, params={"q": "gradini"}) for path in paths))
    finally:
        paused.resume()
    assert all(expect(reply, 200)["items"] for reply in replies)


async def test_the_novels_of_a_dead_orchestrator_are_searched_and_answered_by_another(stack, author, provider):
    novels = [await author.import_novel(NOVEL) for _ in range(8)]
    await stack.processes["orchestrator"][0].stop()
    for novel in novels:
        assert (await (await author.new_chat(novel)).ask("Chi?")).outcome == "success"
        assert (await author.read(f"/novels/{novel['id']}/search", q="gradini"))["items"]
