import asyncio
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_gateway.credits.prices import DEFAULTS, price_of
from tests.support.author import Author, eventually, expect
from tests.support.chat import NOVEL, direct, held_answer
from tests.support.ledger import audit_ledger
from tests.support.provider import Reply


@pytest.fixture(scope="module")
async def db(new_database, dialect):
    return await new_database(dialect)


@pytest.fixture(scope="module")
async def replicas(db, routes_file):
    settings = {"routes": routes_file, "runs_per_minute": 0, "credits": True}
    async with together(db, LocalBus(), **settings) as one, together(db, LocalBus(), **settings) as two:
        yield one, two


@pytest.fixture
async def author(replicas, db):
    async with await Author.create(replicas[0], db, operator=True) as client:
        yield client


@pytest.fixture
async def novel(author, provider):
    return await author.import_novel(NOVEL)


async def grant(author, amount, key=None, **more):
    path, headers = f"/operator/workspaces/{author.workspace_id}/credits", {"Idempotency-Key": key or ""}
    return expect(await author.post(path, json={"amount": amount, **more}, headers=headers), 201)


async def fates(db, author):
    async with db.read(author.workspace_id) as tx:
        return await audit_ledger(tx)


async def test_200_requests_at_once_against_a_balance_for_50(replicas, db, author, novel, provider):
    soon = await grant(author, 20, expires_at=(datetime.now(UTC) + timedelta(days=1)).isoformat())
    later = await grant(author, 30)
    gate = asyncio.Event()

    async def script(request):
        await gate.wait()
        return Reply("down", 400) if "fallisci" in request.last else direct("Ecco.")

    provider.script = script
    async with Author(replicas[1], author.token) as elsewhere:
        chats = [await client.new_chat(novel) for client in (author, elsewhere) * 100]
        replies = await asyncio.gather(*(c.post("fallisci" if n % 5 == 0 else "Chi?") for n, c in enumerate(chats)))
    assert Counter(reply.status_code for reply in replies) == {202: 50, 402: 150}
    assert {"balance": 0, "held": 50}.items() <= (await author.read("/credits")).items()
    gate.set()
    expected = {}
    for chat, reply in zip(chats, replies, strict=True):
        chat.author = author
        if reply.status_code == 202:
            await author.watch(run_id := reply.json()["run_id"])
            expected[run_id] = "charge" if len(await chat.said()) == 2 else "refund"
        else:
            assert await chat.said() == []
    assert await fates(db, author) == expected
    assert set(expected.values()) == {"charge", "refund"}
    now = await author.read("/credits")
    assert (now["balance"], now["held"]) == (Counter(expected.values())["refund"], 0)
    assert {lot["id"] for lot in now["lots"]} <= {soon["id"], later["id"]}


@pytest.mark.parametrize(
    "reply", [Reply("", finish="content_filter"), Reply(""), Reply(held_answer(None).text, cut_at=99)]
)
async def test_a_refusal_an_empty_reply_and_a_broken_stream_are_refunded(db, author, novel, provider, reply):
    await grant(author, 1)
    provider.script = lambda _: reply
    chat = await author.new_chat(novel)
    events = await chat.ask("Chi?")
    assert events[-1]["type"] == "RUN_ERROR"
    assert (list((await fates(db, author)).values()), len(await chat.said())) == (["refund"], 1)


async def test_stopping_is_free_only_until_text_is_shown(db, author, novel, provider):
    await grant(author, 2)
    chat = await author.new_chat(novel)
    provider.script = lambda _: Reply("x", hold_at=0)
    silent = await chat.send("Uno?")
    await eventually(lambda: provider.requests)
    await author.post(f"/runs/{silent}/cancel")
    await author.watch(silent)
    provider.script = lambda _: held_answer(None)
    spoken = await chat.send("Due?")
    await author.watch(spoken, until=lambda events: events.text)
    await author.post(f"/runs/{spoken}/cancel")
    await author.watch(spoken)
    assert await fates(db, author) == {silent: "refund", spoken: "charge"}


async def test_a_repeat_is_charged_once_and_deletion_keeps_the_ledger(db, author, novel, provider):
    assert await grant(author, 2, key="payment-1") == await grant(author, 2, key="payment-1")
    chat = await author.new_chat(novel)
    answered = await chat.send("Chi?", key="same")
    await author.watch(answered)
    assert await chat.send("Chi?", key="same") == answered
    provider.script = lambda _: Reply("x", hold_at=0)
    unfinished = await chat.send("E poi?")
    expect(await author.delete(f"/novels/{novel['id']}"), 204)
    assert await fates(db, author) == {answered: "charge", unfinished: "refund"}
    history = (await author.read("/credits/history"))["items"]
    assert [entry["kind"] for entry in history] == ["refund", "hold", "charge", "hold", "grant"]


def test_nothing_is_free_and_a_long_job_is_priced_by_its_size():
    assert price_of("something new", 0, {}) >= max(price.each for price in DEFAULTS.values())
    assert price_of("review", 120_000, {}) == 70
