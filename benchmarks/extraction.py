"""How many of a novel's major characters extraction finds, with whatever model a running Roomy has for `structure`.

    python -m benchmarks.extraction URL TOKEN NOVEL CAST.json [--minutes 30] [--novel-id ID]

CAST.json is a list of {"name", "aliases", "importance"}. A character is found when a proposed character's name is one
of its names, whatever the case, accents, full stops and article. A proposal that only shares a part of a name is
listed as near, and not counted. After --minutes the run is stopped and what it has proposed is scored; pass the
printed --novel-id to go on from there.
"""

import argparse
import asyncio
import json
import re
import time
from collections import Counter
from pathlib import Path

from roomy_core.names import name_parts
from roomy_core.world import fold
from tests.support.author import Author
from tests.support.world import World


def key(name):
    return re.sub(r"^(the|il|la|lo) |^l'|\.", "", fold(name))


def spellings(character):
    """A catalogue's "Abbondio, don" is also "Abbondio" and "don Abbondio"."""
    head, _, tail = character["name"].partition(", ")
    return {key(name) for name in (character["name"], head, f"{tail} {head}", *character["aliases"])}


def parts(names):
    return {key(part) for name in names for part in name_parts(name) or [name]}


async def run(world, minutes):
    run_id, started = await world.start_extraction(), time.monotonic()
    while (state := await world.author.read(f"/runs/{run_id}"))["status"] in ("queued", "running"):
        if minutes and time.monotonic() - started > 60 * minutes:
            await world.author.post(f"/runs/{run_id}/cancel")
        print(f"\r{len(state['calls'])} calls after {time.monotonic() - started:.0f} s", end="", flush=True)
        await asyncio.sleep(2)
    calls = Counter((call["name"], call["model"], call["status"]) for call in state["calls"])
    print(f"\n{state['status']} in {time.monotonic() - started:.0f} s: {state['result'] or state['error_code']}")
    for (name, model, status), count in sorted(calls.items()):
        print(f"  {count} {name} calls to {model} {status}")


async def report(world, cast):
    entities, cursor = [], 0
    while cursor is not None:
        page = await world.read("/entities", limit=1000, cursor=cursor)
        entities, cursor = entities + page["items"], page["next"]
    proposed = [entity["name"] for entity in entities if entity["kind"] == "character"]
    characters = [each for each in cast if each.get("type", "character") == "character"]
    for importance in ("major", "intermediate", "minor"):
        wanted = [each for each in characters if each["importance"] == importance]
        found = {each["name"]: [name for name in proposed if key(name) in spellings(each)] for each in wanted}
        print(f"{importance}: {sum(map(bool, found.values()))} of {len(wanted)}")
        for each in wanted if importance == "major" else ():
            near = [name for name in proposed if parts([name]) & parts([each["name"], *each["aliases"]])]
            print(f"  {each['name']}: {found[each['name']] or f'missed; near: {near}'}")
    listed = set().union(*map(spellings, characters))
    print(f"{len(proposed)} characters proposed; not in the cast: {[n for n in proposed if key(n) not in listed]}")
    statuses = Counter([fact["status"] for entity in entities for fact in await world.facts(entity)])
    print(f"facts: {statuses['pending']} with a quotation found in the text, {statuses['unsupported']} without")
    print(f"scenes not read to their end: {(await world.read('/extractions/unread'))['scenes']}")


async def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("url")
    parser.add_argument("token")
    parser.add_argument("novel", type=Path)
    parser.add_argument("cast", type=Path)
    parser.add_argument("--minutes", type=float, default=0)
    parser.add_argument("--novel-id")
    options = parser.parse_args()
    async with Author(options.url.rstrip("/"), options.token) as author:
        if options.novel_id:
            world = World(author, await author.read(f"/novels/{options.novel_id}"))
        else:
            world = await World.of(author, options.novel.read_bytes(), options.novel.name)
        print(f"{world.novel['title']}, {world.novel['words']} words (--novel-id {world.novel['id']})")
        await run(world, options.minutes)
        await report(world, json.loads(options.cast.read_text(encoding="utf-8")))


if __name__ == "__main__":
    asyncio.run(main())
