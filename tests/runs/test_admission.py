"""Limits on starting runs, and runs that must end although nothing works."""

import asyncio

import pytest

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.db import NOW, select, update
from roomy_core.errors import Unavailable
from roomy_core.ids import new_id
from roomy_core.tables.runs import checkpoints, jobs, runs
from tests.support.author import Author, expect
from tests.support.chat import NOVEL, consulting, held_answer, panel
from tests.support.servers import free_port


class BrokenBus(LocalBus):
    async def publish(self, lane, job):
        raise Unavailable("broker_unavailable", "Down.")


@pytest.fixture(scope="module")
async def db(new_database, dialect):
    return await new_database(dialect)


@pytest.fixture(scope="module")
async def replicas(db, routes_file):
    settings = {"routes": routes_file, "runs_per_minute": 6, "runs_in_progress": 3}
    async with together(db, BrokenBus(), **settings) as one, together(db, BrokenBus(), **settings) as two:
        yield one, two


@pytest.fixture
async def author(replicas, db):
    async with await Author.create(replicas[0], db) as client:
        yield client


@pytest.fixture
async def novel(author, provider):
    return await author.import_novel(NOVEL)


async def test_runs_in_progress_are_limited_across_replicas(replicas, author, novel, provider):
    gate = asyncio.Event()
    provider.script = lambda _: held_answer(gate)
    async with Author(replicas[1], author.token) as elsewhere:
        chats = [await client.new_chat(novel) for client in (author, elsewhere) * 5]
        replies = await asyncio.gather(*(chat.post("Chi?") for chat in chats))
    assert sorted(reply.status_code for reply in replies) == [202] * 3 + [429] * 7
    assert all(reply.headers["Retry-After"] for reply in replies if reply.status_code == 429)
    gate.set()
    for reply in replies:
        if reply.status_code == 202:
            assert (await author.watch(reply.json()["run_id"])).outcome == "success"


async def test_the_rate_limit_spares_repeats_and_other_workspaces(replicas, db, author, novel):
    chat = await author.new_chat(novel)
    accepted = {}
    while (reply := await chat.post("Chi?", key=f"k{len(accepted)}")).status_code == 202:
        accepted[f"k{len(accepted)}"] = reply.json()["run_id"]
        await author.watch(reply.json()["run_id"])
    assert expect(reply, 429)["code"] == "rate_limited"
    assert 6 <= len(accepted) <= 8, "a slow machine earns another now and then"
    assert await chat.send("Chi?", key="k0") == accepted["k0"]
    async with await Author.create(replicas[0], db) as other:
        assert (await (await other.new_chat(await other.import_novel(NOVEL))).ask("Chi?")).outcome == "success"


async def test_with_the_broker_down_the_turn_still_ends_and_leaves_nothing_behind(db, author, novel, provider):
    provider.script = panel(consulting("law", "medicine", "history", "science"))
    chat = await author.new_chat(novel)
    assert (await chat.ask("È legale?")).text == "The synthesis."
    assert [each["status"] for each in (await chat.messages())[1]["contributions"]] == ["unavailable"] * 4
    async with db.read(author.workspace_id) as tx:
        assert [await tx.all(select(table)) for table in (jobs, checkpoints)] == [[], []]


@pytest.mark.parametrize(
    ("state", "outcome"),
    [
        ({"lease_until": NOW - 1}, "success"),
        ({"lease_until": NOW - 3600}, "queued_too_long"),
        ({"lease_until": NOW - 1, "status": "running", "attempt": 3, "stalls": 3}, "too_many_attempts"),
        ({"lease_until": NOW - 1, "status": "running", "attempt": 1, "stop_requested": True}, "cancelled"),
    ],
    ids=["lost nudge", "queued too long", "three interruptions", "stopped while its owner was dead"],
)
async def test_the_sweep_ends_what_was_left(db, author, novel, state, outcome):
    chat = await author.new_chat(novel)
    await chat.ask("Chi?")
    row = {"id": new_id(), "novel_id": novel["id"], "conversation_id": chat.id, "kind": "chat", "lease_until": 0}
    async with db.write(author.workspace_id) as tx:
        await tx.add(runs, row | {"input": {"position": 0}})
        await tx.run(update(runs).filter_by(id=row["id"]).values(state))
    assert (await author.watch(row["id"])).outcome == outcome


async def test_an_unreachable_provider_is_named_and_the_question_kept(new_database, tmp_path):
    routes = tmp_path / "routes.toml"
    routes.write_text(
        f'[providers.lab]\nkind = "openai-compatible"\nbase_url = "http://127.0.0.1:{free_port()}/v1"\n'
        'context_window = 32000\n[scopes.default]\nprimary = "lab/model"\n'
    )
    db = await new_database("sqlite")
    async with together(db, LocalBus(), routes=routes) as url, await Author.create(url, db) as author:
        chat = await author.new_chat(await author.import_novel(NOVEL))
        error = (await chat.ask("Chi?"))[-1]
        assert "unreachable" in error["code"]
        assert "lab" in error["message"]
        assert await chat.said() == [("user", "Chi?")]


async def test_an_oversized_upload_is_refused_unread_and_the_limit_named(author):
    reader, writer = await asyncio.open_connection(author.base_url.host, author.base_url.port)
    head = f"POST /api/v1/novels HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {author.token}\r\n"
    writer.write(f"{head}Content-Type: multipart/form-data; boundary=x\r\nContent-Length: {200 << 20}\r\n\r\n".encode())
    reply = await reader.readuntil(b"}")
    writer.close()
    assert reply.startswith(b"HTTP/1.1 413")
    assert b'"upload_too_large"' in reply
    assert b"100 MB" in reply
