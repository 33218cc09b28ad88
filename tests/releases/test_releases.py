"""What each release stored opens whole today.

A release's folder holds one workspace, made by that release from an abridged sample novel and a scripted model: a dump
of each database, taken in the middle of a review, and the Portable Workspace, unzipped. None is ever regenerated.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile

import asyncpg
import pytest
import sqlalchemy as sa

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.db import Database
from roomy_core.migrations import migrate
from roomy_gateway.portable.container import Limits
from roomy_gateway.portable.exporting import write_archive
from tests.portable.archives import bring, content, export
from tests.support.author import Author, Chat
from tests.support.documents import zipped
from tests.support.ledger import audit_ledger
from tests.support.reviews import Editor, Reviewed
from tests.support.servers import create_database


@pytest.fixture(params=["0.1.0"])
def release(request):
    return Path(__file__).with_name(request.param)


@pytest.fixture
def archive(release):
    folder = release / "workspace"
    return zipped({path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.json*")})


@pytest.fixture
async def upgraded(release, dialect, db, request, tmp_path):
    """Migrating `db` has made the role that a PostgreSQL dump grants its rights to."""
    dump = (release / f"{dialect}.sql").read_text(encoding="utf-8")
    if dialect == "sqlite":
        url = f"sqlite:///{tmp_path}/roomy.db"
        with closing(sqlite3.connect(tmp_path / "roomy.db")) as connection:
            connection.executescript(dump)
    else:
        url = await create_database(request.getfixturevalue("postgres_server"))
        connection = await asyncpg.connect(url)
        await connection.execute(dump)
        await connection.close()
    database = Database(url)
    await migrate(database)
    yield database
    await database.close()


async def assert_usable(author):
    """Returns the novel."""
    [listed] = (await author.read("/novels"))["items"]
    novel = Reviewed(author, await author.read(f"/novels/{listed['id']}"))
    text = (await author.get(f"{novel.path}/export?format=txt")).text
    assert "I was _only_ passing.”[1]\n\n[1] At Ca’ Salice, già sott’acqua." in text
    assert len((await novel.read(f"/scenes/{novel.scenes[1]}/versions"))["items"]) == 2
    assert [cut["opening"] for cut in (await novel.read("/cuts"))["items"]] == ["“Who else is here?” she asked."]
    assert await novel.names(q="stranger") == ["Tullio"]
    assert [fact["text"] for fact in (await novel.proposals())["Tullio"]["facts"]] == ["He came on a door."]

    oldest = (await novel.read("/reviews"))["items"][-1]
    assert [each["dismissed"] for each in (await novel.read(f"/reviews/{oldest['id']}"))["findings"]] == [True]
    analysis, rewrite = (await novel.read("/editorial/results"))["items"]
    assert len((await novel.read(f"/editorial/results/{analysis['id']}"))["contributions"]) == 1
    assert (await novel.call("POST", f"/editorial/results/{rewrite['id']}/accept", 200))["applied"] == [0]

    [conversation] = (await novel.read("/conversations"))["items"]
    chat = Chat(author, listed["id"], conversation["id"])
    assert (await chat.ask("And then?")).outcome == "success"
    assert [len(message["contributions"]) for message in await chat.messages()] == [0, 1, 0, 0]
    return novel


async def test_a_database_opens_whole_and_its_review_goes_on(release, upgraded, archive, provider, routes_file):
    async with upgraded.engine.connect() as connection:
        [(workspace_id, novel_id)] = await connection.execute(sa.text("SELECT workspace_id, id FROM novels"))
    with TemporaryFile() as file:
        async with upgraded.read(workspace_id) as tx:
            await write_archive(tx, [novel_id], file, Limits(1))
        file.seek(0)
        assert content(file.read()) == content(archive)

    provider.script = Editor()
    async with (
        together(upgraded, LocalBus(), routes=routes_file, credits=True) as url,
        Author(url, f"a-token-for-the-{release.name}-fixture") as author,
    ):
        novel = await assert_usable(author)
        assert (await author.watch((await novel.latest())["run_id"])).outcome == "success"
        assert (await novel.latest())["status"] == "completed"
    async with upgraded.read(workspace_id) as tx:
        assert list((await audit_ledger(tx)).values()) == ["charge"] * 8


async def test_a_portable_workspace_opens_whole(author, archive, provider):
    await bring(author, archive)
    assert content(await export(author)) == content(archive)
    await assert_usable(author)
