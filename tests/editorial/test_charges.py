"""The Assistant with credits on, on services that a test may replace halfway."""

import asyncio

import pytest

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from tests.editorial.assistant import Assistant, corrected, proofreader
from tests.support.author import Author, eventually, expect
from tests.support.ledger import audit_ledger
from tests.support.provider.script import Reply


@pytest.fixture(scope="module")
async def db(new_database):
    return await new_database("sqlite")


@pytest.fixture
def services(db, routes_file, provider):
    provider.script = proofreader
    return lambda: together(db, LocalBus(), runs_per_minute=0, routes=routes_file, credits=True)


async def funded(author, amount):
    expect(await author.post(f"/operator/workspaces/{author.workspace_id}/credits", json={"amount": amount}), 201)
    return await Assistant.open(author)


async def account(db, author):
    """The balance, and what became of each run's hold."""
    async with db.read(author.workspace_id) as tx:
        fates = await audit_ledger(tx)
    return (await author.read("/credits"))["balance"], fates


async def test_the_price_shown_is_charged_once_and_only_for_a_result(services, db, provider):
    async with services() as url, await Author.create(url, db, operator=True) as author:
        assistant = await funded(author, 3)
        body = {"operation": "proofread", "chapter_id": assistant.chapter}
        assert expect(await assistant.post("estimate", **body), 200)["price"] == 2

        async def start():
            reply = await author.post(f"{assistant.base}/editorial/runs", json=body, headers={"Idempotency-Key": "k"})
            return expect(reply, 202)["run_id"]

        provider.script = lambda _: Reply("Anna", finish="length")
        failed = await start()
        assert (await author.watch(failed)).outcome == "cut_off"
        assert await start() == failed
        assert await account(db, author) == (3, {failed: "refund"})

        provider.script = proofreader
        again = expect(await author.post(f"/runs/{failed}/retry"), 202)["run_id"]
        assert (await author.watch(again)).outcome == "success"
        [result] = await assistant.results()
        expect(await assistant.accept(result), 200)
        assert expect(await assistant.post("runs", **body), 402)["code"] == "insufficient_credits"
        assert await account(db, author) == (1, {failed: "refund", again: "charge"})


async def test_a_takeover_repeats_no_finished_piece_and_charges_once(services, db, provider):
    def asked(words):
        return sum(words in request.last.partition("<text>")[2] for request in provider.requests)

    provider.script = lambda r: asyncio.Event().wait() if asked("The ferry") else proofreader(r)
    async with services() as url, await Author.create(url, db, operator=True) as first:
        assistant = await funded(first, 2)
        before = await assistant.text()
        run_id = await assistant.start("proofread", chapter_id=assistant.chapter)
        await eventually(lambda: asked("The ferry"))

    provider.script = proofreader
    async with services() as url, Author(url, first.token) as author:
        assistant.author, author.workspace_id = author, first.workspace_id
        assert (await author.watch(run_id)).outcome == "success"
        assert (asked("Anna recieved"), asked("The ferry")) == (1, 2)
        [result] = await assistant.results()
        expect(await assistant.accept(result), 200)
        assert await assistant.text() == corrected(before)
        assert await account(db, author) == (0, {run_id: "charge"})
