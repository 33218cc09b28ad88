import asyncio
import gzip
import os
import shutil
import signal
import sqlite3
from contextlib import asynccontextmanager, closing, suppress
from datetime import UTC, datetime, timedelta

import pytest

from roomy_cli.snapshots.generations import Generation, among, surplus
from roomy_cli.snapshots.keeper import Keeper
from roomy_cli.snapshots.settings import SnapshotSettings
from roomy_core.errors import Unavailable
from roomy_core.ids import new_id
from roomy_gateway.portable.durability import Durability
from tests.support.author import Author, eventually
from tests.support.command import Commands, ended, one_error
from tests.support.object_store import SECRET, LocalS3
from tests.support.servers import free_port


@pytest.fixture(scope="module")
def s3():
    with LocalS3() as server:
        yield server


@pytest.fixture
def prefix():
    return new_id()


def names(s3, prefix):
    return [each.name for each in among(item["path"] for item in s3.client(prefix).list().collect())]


class Machine:
    """A data folder and its keeper, with a table of notes in place of Roomy's."""

    def __init__(self, folder, settings):
        folder.mkdir()
        self.path, self.status = folder / "roomy.db", Durability()
        self.keeper = Keeper(SnapshotSettings(**settings), self.path, self.status)

    def write(self, *notes):
        with closing(sqlite3.connect(self.path)) as db, db:
            db.executescript("PRAGMA journal_mode=WAL; CREATE TABLE IF NOT EXISTS notes (text)")
            db.executemany("INSERT INTO notes VALUES (?)", [(note,) for note in notes])
            return [text for (text,) in db.execute("SELECT text FROM notes")]

    async def session(self, *notes):
        await self.keeper.restore()
        self.write()
        async with self.keeper.following("the-link"):
            return self.write(*notes)


@pytest.fixture
def machine(s3, prefix, tmp_path):
    return lambda **changes: Machine(tmp_path / new_id(), s3.settings(prefix) | changes)


@asynccontextmanager
async def line_to(s3):
    """A way to the store that can be cut: connections are dropped while `.up` is false."""

    async def carry(reader, writer):
        with suppress(ConnectionError), closing(writer):
            while (data := await reader.read(1 << 16)) and server.up:
                writer.write(data)

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", s3.port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))

    with closing(await asyncio.start_server(connect, "127.0.0.1", port := free_port())) as server:
        server.up, server.endpoint = True, f"http://127.0.0.1:{port}"
        yield server


async def test_an_answer_outlives_an_outage_and_then_the_disk(s3, prefix, tmp_path, provider, routes_file):
    async def reaches(state):
        async def check():
            return (status := await author.read("/durability"))["state"] == state and status

        return await eventually(check)

    async with line_to(s3) as line, Commands(tmp_path / "data") as commands:
        commands.settings |= s3.settings(prefix) | {"snapshot_endpoint": line.endpoint, "routes": routes_file}
        first = await commands.up("--port", port := free_port())
        async with Author(f"http://127.0.0.1:{port}", first.link.partition("token=")[2]) as author:
            chat = await author.new_chat(await author.import_novel("Capitolo 1\n\nVittoria accese la lampada."))
            await reaches("saved")
            line.up = False
            assert (await chat.ask("Chi è Vittoria?")).outcome == "success"
            assert (await reaches("failing"))["code"] == "snapshot_store_failed"
            said = await chat.said()
            line.up = True
            await reaches("saved")
            first.kill()
            log = (await ended(first)).err
            assert "snapshot is not confirmed" in log
            assert "confirmed again" in log
            assert SECRET not in log
            shutil.rmtree(commands.data_dir)

            second = await commands.up("--port", port, snapshot_seconds=3600)
            assert second.link == first.link
            assert await chat.said() == said
            assert [role for role, _ in said] == ["user", "assistant"]
            assert len(provider.requests) == 1

            await reaches("saved")
            await author.import_novel("Chapter 1\n\nWritten just before the end.")
            second.send_signal(signal.SIGTERM)
            assert (await ended(second)).status == 0
    newest = s3.client(prefix).get(names(s3, prefix)[0])
    assert author.token not in str(newest.attributes)
    database = gzip.decompress(newest.bytes())
    assert b"Written just before the end." in database
    assert author.token.encode() not in database


async def test_an_empty_disk_does_not_start_while_the_store_cannot_be_read(machine):
    await machine().session("kept")
    for change, cause in (
        ({"snapshot_endpoint": f"http://127.0.0.1:{free_port()}"}, "no usable answer"),
        ({"snapshot_secret_access_key": "wrong"}, "SignatureDoesNotMatch"),
        ({"snapshot_url": "s3://no-such-bucket/roomy"}, "NoSuchBucket"),
    ):
        empty = machine(**change)
        with pytest.raises(Unavailable, match=cause):
            await empty.keeper.restore()
        assert not empty.path.exists()
    assert await machine().session() == ["kept"]


async def test_other_programs_aws_variables_are_not_used(machine, monkeypatch):
    nowhere = f"http://127.0.0.1:{free_port()}"
    for name in ("ENDPOINT_URL", "ENDPOINT_URL_S3", "ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "SESSION_TOKEN"):
        monkeypatch.setenv(f"AWS_{name}", nowhere)
    await machine().session("kept")
    assert await machine().session() == ["kept"]


async def test_an_empty_an_older_or_a_second_database_never_replaces_the_snapshots(machine, s3, prefix):
    first, older, empty, second = machine(), machine(), machine(), machine()
    await first.session("one")
    shutil.copy(first.path, older.path)
    await first.session("two")
    await second.session("three")
    empty.write()
    stored = names(s3, prefix)

    for late in (older, empty, first):
        with pytest.raises(Unavailable, match="on this disk only"):
            await late.session("astray")
        assert late.status.code == "snapshot_diverged"
        assert "astray" in late.write()
    assert names(s3, prefix) == stored
    assert await machine().session() == ["one", "two", "three"]


async def test_of_two_machines_that_write_at_once_at_most_one_is_confirmed(machine):
    await machine().session("shared")
    rivals = {"left": machine(), "right": machine()}
    for rival in rivals.values():
        await rival.keeper.restore()
    await asyncio.gather(*(rival.session(name) for name, rival in rivals.items()), return_exceptions=True)
    confirmed = [name for name, rival in rivals.items() if rival.status.state == "saved"]
    assert len(confirmed) <= 1
    assert await machine().session() == ["shared", *confirmed]


async def test_a_damaged_snapshot_is_passed_over_and_few_are_kept(machine, s3, prefix, caplog):
    first, store = machine(snapshot_days=0), s3.client(prefix)
    store.put("notes.txt", b"not Roomy's")
    for note in (os.urandom(6 << 20), "b", "c", "d", "e"):  # large enough to be sent in parts
        await first.session(note)
    newest, before, _ = names(s3, prefix)
    whole = bytes(store.get(newest).bytes())
    store.put(newest, whole[:-100])
    store.put(before, gzip.compress(gzip.decompress(whole)[:8192]))

    assert (await machine().session("f"))[1:] == ["b", "c", "f"]
    assert f"{newest} is damaged" in caplog.text
    assert store.head("notes.txt")

    for name in names(s3, prefix):
        store.put(name, b"")
    with pytest.raises(Unavailable, match="Every snapshot"):
        await machine().keeper.restore()


def test_the_latest_three_are_kept_and_the_last_of_each_recent_day():
    now = datetime(2026, 5, 20, 12, tzinfo=UTC)
    hours = (0, 1, 2, 3, 13, 14, 40, 24 * 8)
    stored = [Generation(100 - number, now - timedelta(hours=age), 1) for number, age in enumerate(hours)]
    assert among(each.name for each in reversed(stored)) == stored
    assert surplus(stored, now, 7) == [stored[3], stored[5], stored[7]]
    assert surplus(stored, now + timedelta(days=400), 7) == stored[3:]


async def test_half_a_setting_is_refused(tmp_path):
    async with Commands(tmp_path / "data") as commands:
        refused = await commands.run("up", "--port", 0, snapshot_url="s3://books/roomy")
    assert "ROOMY_SNAPSHOT_ACCESS_KEY_ID" in one_error(refused)
