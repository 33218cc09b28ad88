"""What a large World costs through HTTP, with all four services and a scripted model in this process.

    python -m benchmarks.world NOVEL.txt [--entities 2000] [--postgres]

The entities are the novel's commonest capitalised words, and pairs of them when those run out.
"""

import argparse
import asyncio
import re
import statistics
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from itertools import chain, islice, permutations
from pathlib import Path

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.db import Database
from roomy_core.migrations import migrate
from tests.support import servers
from tests.support.author import Author
from tests.support.provider import ScriptedProvider
from tests.support.world import World, reader, reading

NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\dA-Z]{3,}")


def cast_list(text, count):
    words = [word for word, _ in Counter(NAME.findall(text)).most_common()]
    names = islice(chain(words, map(" ".join, permutations(words[-200:], 2))), count)
    return "name,age,notes\n" + "".join(f"{name},{at % 80},Number {at} of the cast\n" for at, name in enumerate(names))


def script(request):
    """Eight names and eight relations a passage, each with a true quotation."""
    if request.schema_name != "world_passage":
        return reader({})(request)
    found = list({match[0]: match for match in NAME.finditer(request.last)}.values())[:8]
    quotes = [" ".join(request.last[each.start() : each.start() + 70].split()[:-1]) for each in found]
    facts = [(each[0], quote, quote, found[0][0]) for each, quote in zip(found, quotes, strict=True)]
    return reading(*(each[0] for each in found), facts=facts)


async def timed(label, call, times=1):
    wall, cpu = [], []
    for _ in range(times):
        started, used = time.perf_counter(), time.process_time()
        result = await call()
        wall.append(time.perf_counter() - started)
        cpu.append(time.process_time() - used)
    print(f"| {label} | {statistics.median(wall) * 1000:.0f} ms | {statistics.median(cpu) * 1000:.0f} ms |", flush=True)
    return result


async def measure(world, text, count):
    print("| Step | Time | CPU |\n|---|---|---|")
    listed = cast_list(text, count)
    await timed(f"import {count} entities", lambda: world.import_list(listed))
    await timed("dashboard, first time", lambda: world.read("/dashboard"))
    result = await timed("extraction", world.extract)
    print(f"| ({result}) | | |")
    await timed("extraction with nothing changed", world.extract)
    await timed("dashboard after extraction", lambda: world.read("/dashboard"))
    busiest = (await timed("dashboard", lambda: world.read("/dashboard"), 9))["shelves"][0]["leading"][0]
    for label, path in {
        "list": "/entities",
        "search": "/entities?q=ann&limit=8",
        "the most mentioned entity": f"/entities/{busiest['id']}",
        "proposals": "/proposals",
        "summaries": "/summaries",
    }.items():
        await timed(label, lambda path=path: world.author.get(world.path + path), 9)
    await timed("add a fact", lambda: world.add_fact(busiest, "Is tall"), 9)
    await timed("dashboard after a new fact", lambda: world.read("/dashboard"))
    await timed("an edit that loses evidence", lambda: world.rewrite(world.scenes[1], "All new."))
    await timed("the next edit", lambda: world.rewrite(world.scenes[1], "All new again."))
    await timed("dashboard after an edit", lambda: world.read("/dashboard"))
    await world.add("Somebody New")
    await timed("dashboard after a new name", lambda: world.read("/dashboard"))


async def main(measure=measure):
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("novel", type=Path)
    parser.add_argument("--entities", type=int, default=2000)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    text = options.novel.read_text(encoding="utf-8")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = f"sqlite:///{folder}/roomy.db"
        db = Database(
            await servers.create_database(stack.enter_context(servers.postgres())) if options.postgres else url
        )
        await migrate(db)
        async with ScriptedProvider() as provider:
            provider.script = script
            (folder / "routes.toml").write_text(provider.routes())
            roomy = together(db, LocalBus(), runs_per_minute=0, routes=folder / "routes.toml")
            async with roomy as address, await Author.create(address, db) as author:
                await measure(await World.of(author, text), text, options.entities)
        await db.close()


if __name__ == "__main__":
    asyncio.run(main())
