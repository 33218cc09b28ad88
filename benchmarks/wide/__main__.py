"""Every feature, through the API, the command line and the browser, on a small input and a large one.

    python -m benchmarks.wide [--postgres] [--only api cli browser] [--verbose]

Small is Daisy Miller with 20 entities. Large is War and Peace with 2,000 entities, 5,000 conversations and one of
1,000 messages. Both are in a database of a million messages, as many call records and half as many ended runs.
The model is scripted and answers at once. A database given with --keep is filled once and used again, so the
deletions are left out.
"""

import argparse
import asyncio
import secrets
import tempfile
from collections import deque
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

from benchmarks.systems import novel_file, routes_file
from benchmarks.wide import crowd, interfaces
from benchmarks.wide.api import Api
from benchmarks.wide.clock import JOB, Clock
from benchmarks.wide.furnishing import Script, furnish
from benchmarks.wide.reads import reads
from benchmarks.wide.writes import deletions, writes
from roomy_cli.process import start_collecting
from roomy_cli.together import together
from roomy_core import ledger
from roomy_core.bus import LocalBus
from roomy_core.db import Database
from roomy_core.migrations import migrate
from roomy_core.tables.accounts import memberships
from roomy_gateway.accounts.credentials import add_credential
from roomy_gateway.operator.tallies import store_tallies
from tests.support import servers
from tests.support.author import Author, Chat
from tests.support.provider import ScriptedProvider
from tests.support.reviews import Reviewed

SIZES = {"large": ("war-and-peace.txt", 2000), "small": ("daisy-miller.txt", 20)}


async def seed(clock, db, url, messages):
    for clock.size, (name, entities) in SIZES.items():
        text = novel_file(name).read_text(encoding="utf-8")
        async with await Author.create(url, db, operator=True) as author:
            author.timeout = 600
            await author.patch("/workspace", json={"name": clock.size})
            async with db.write(author.workspace_id) as tx:
                await ledger.grant(tx, 10**8, None)
            world = await clock.time("add_novel", partial(Reviewed.of, author, text), JOB)
            if clock.size == "large":
                await crowd.fill(db, author.workspace_id, world.novel["id"], text[50_000:54_000], messages)
                await clock.time("store a month's tallies", partial(store_tallies, db), 12 * JOB)
            await furnish(clock, await Api.of(clock, author, novel_id=world.novel["id"]), world, text, entities)


async def sign_in(db, url, size):
    (member,) = await db.peek(memberships.select().filter_by(name=size))
    author = Author(url, secrets.token_urlsafe())
    author.workspace_id, author.timeout = member.workspace_id, 600
    async with db.write(member.workspace_id) as tx:
        await add_credential(tx, member.member_id, author.token)
    novel = await author.read(f"/novels/{(await author.read('/novels'))['items'][0]['id']}")
    long = Chat(author, novel["id"], crowd.id_of(crowd.CONVERSATION, 0))
    return Reviewed(author, novel), long if size == "large" else await author.new_chat(novel)


async def main(options):
    async with AsyncExitStack() as stack:
        folder, server = Path(stack.enter_context(tempfile.TemporaryDirectory())), None
        database = options.keep or f"sqlite:///{folder}/roomy.db"
        if options.postgres:
            postgres = stack.enter_context(servers.LocalPostgres(durable=True))
            database, server = await servers.create_database(postgres.url), postgres.process
        db = Database(database)
        stack.push_async_callback(db.close)
        await migrate(db)
        provider = await stack.enter_async_context(ScriptedProvider())
        provider.script, provider.requests = Script(), deque(maxlen=0)
        routes = routes_file(folder, provider.url)
        roomy = together(db, LocalBus(), routes=routes, credits=True, runs_per_minute=6000)
        url, clock = await stack.enter_async_context(roomy), Clock(db, server, verbose=options.verbose)
        start_collecting()
        if not await db.peek(memberships.select()):
            await seed(clock, db, url, options.messages)
        for clock.size in options.sizes:
            world, chat = await sign_in(db, url, clock.size)
            stack.push_async_callback(world.author.aclose)
            api = await Api.of(clock, world.author, novel_id=chat.novel_id, conversation_id=chat.id)
            if "api" in options.only:
                await writes(api, db, world, provider)
                await reads(api, db, world)
            if "browser" in options.only:
                await interfaces.browser(clock, world, chat)
            if "cli" in options.only:
                await interfaces.command_line(clock, db, world, novel_file(SIZES[clock.size][0]), folder, routes)
            if not options.keep:
                await deletions(api)
        print(*clock.table(options.rows), sep="\n")
        if "api" in options.only and not options.keep and (missed := api.not_timed()):
            print("Operations that were not timed:", *missed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--postgres", action="store_true", help="a throwaway local server, in place of SQLite")
    where.add_argument("--keep", metavar="URL", help="a database of the benchmark's own; on PostgreSQL, as a superuser")
    parser.add_argument("--only", nargs="+", choices=("api", "cli", "browser"), default=("api", "cli", "browser"))
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=sorted(SIZES, reverse=True))
    parser.add_argument("--messages", type=int, default=1_000_000)
    parser.add_argument("--rows", type=int, default=40, help="how many of the worst steps to print")
    parser.add_argument("--verbose", action="store_true", help="print each step, with its slowest statement")
    asyncio.run(main(parser.parse_args()))
