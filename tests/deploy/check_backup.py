"""Dumps a running installation, destroys its server, and carries on in a new one. Needs PostgreSQL's programs."""

import asyncio
import os
import subprocess
from pathlib import Path

import asyncpg
import pytest

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.db import Database
from roomy_core.migrations import migrate
from tests.support.author import Author, Chat
from tests.support.chat import NOVEL, consulting, direct, held_answer, panel
from tests.support.servers import LocalPostgres

SCRIPTS = Path(__file__).parents[2] / "deploy/backup"


async def script(name, file, url):
    environment = os.environ | {"ROOMY_DATABASE_URL": url}
    return await asyncio.to_thread(
        subprocess.run, [SCRIPTS / name, file], env=environment, capture_output=True, text=True
    )


async def sql(url, *statements):
    connection = await asyncpg.connect(url)
    try:
        return [await connection.fetchval(statement) for statement in statements][-1]
    finally:
        await connection.close()


async def owned_database(server, owner, *, rights=""):
    """As on a managed server, the owner is no superuser."""
    await sql(server.url, f"CREATE ROLE {owner} LOGIN {rights}", f"CREATE DATABASE roomy OWNER {owner}")
    return f"postgresql://{owner}@127.0.0.1:{server.port}/roomy"


@pytest.mark.parametrize("rights", ["CREATEROLE", ""], ids=["may-make-roles", "needs-an-administrator"])
async def test_a_conversation_continues_on_a_new_server(tmp_path, provider, routes_file, rights):
    dump, settings = tmp_path / "roomy.dump", {"routes": routes_file, "lease_seconds": 3}
    with LocalPostgres() as old:
        url = await owned_database(old, "first_owner", rights="CREATEROLE")
        db = Database(url)
        await migrate(db)
        async with together(db, LocalBus(), **settings) as roomy, await Author.create(roomy, db) as author:
            provider.script = panel(consulting("medicine"))
            chat = await author.new_chat(await author.import_novel(NOVEL))
            await chat.ask("Sopravvive?")
            before = await chat.messages()
            provider.script = lambda _: held_answer(None)
            unfinished = await chat.send("Chi è Vittoria?")
            await author.watch(unfinished, until=lambda events: events.text)
            assert (await script("backup", dump, url)).returncode == 0
        await db.close()

    kept = dump.read_bytes()
    assert (await script("backup", dump, url)).returncode != 0
    assert (dump.read_bytes(), dump.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (kept, 0o600, [dump])

    provider.reset()
    provider.script = lambda _: direct("Restored.")
    with LocalPostgres() as new:
        url = await owned_database(new, "second_owner", rights=rights)
        if not rights:
            advice = (await script("restore", dump, url)).stderr.partition("run: ")[2]
            await sql(new.url, *advice.strip().rstrip(";").split(";"))
        restored = await script("restore", dump, url)
        assert (restored.returncode, restored.stderr) == (0, "")
        assert "not empty" in (await script("restore", dump, url)).stderr
        assert await sql(url, "SELECT count(*) FROM novels") == 1
        assert await sql(url, "SET ROLE roomy_app", "SELECT count(*) FROM novels") == 0, "row-level security is back"

        db = Database(url)
        async with together(db, LocalBus(), **settings) as roomy, Author(roomy, author.token) as author:
            chat = Chat(author, chat.novel_id, chat.id)
            assert (await author.watch(unfinished)).text == "Restored."
            assert (await chat.ask("E il naufrago?")).outcome == "success"
            messages = await chat.messages()
            assert (messages[:2], len(messages)) == (before, 6)
            assert all(text in provider.requests[-1].prompt for text in ("The synthesis.", "centoventi gradini"))
        await db.close()
