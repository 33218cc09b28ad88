"""Searching a novel's conversations through the API, when it has very many.

python -m benchmarks.conversations NOVEL.txt [--conversations 5000] [--messages 200] [--database URL]

The messages are runs of the novel's own words. A database given by URL must be empty.
"""

import argparse
import asyncio
import random
import tempfile
import time
from pathlib import Path
from statistics import median

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.db import Database
from roomy_core.ids import new_id
from roomy_core.migrations import migrate
from roomy_core.tables.chat import conversations, messages
from roomy_gateway.chat import search
from tests.support.author import Author, eventually
from tests.support.chat import NOVEL

RARE = "the saffron merchant"
PHRASES = (RARE, "saffron", "xylophone", "zzz", "she never told him", "the", "remember")


async def fill(db, workspace_id, novel_id, words, options):
    chance = random.Random(1)

    def said(position):
        start = chance.randrange(len(words))
        return " ".join(words[start : start + (120 if position % 2 else 15)])

    for number in range(options.conversations):
        key = new_id()
        row = {"id": key, "novel_id": novel_id, "title": said(0)[:60], "message_count": options.messages}
        texts = [said(position) if number or position else RARE for position in range(options.messages)]
        same = {"conversation_id": key, "role": "user"}
        async with db.write(workspace_id) as tx:
            await tx.add(conversations, row)
            await tx.add(messages, *(same | {"id": new_id(), "position": n, "text": t} for n, t in enumerate(texts)))


async def main(options, folder):
    db = Database(options.database or f"sqlite:///{folder}/roomy.db")
    await migrate(db)
    async with together(db, LocalBus()) as url, await Author.create(url, db) as author:
        novel = await author.import_novel(NOVEL)
        await fill(db, author.workspace_id, novel["id"], options.words, options)

        async def timed(phrase):
            began, cpu = time.perf_counter(), time.process_time()
            found = await author.read(f"/novels/{novel['id']}/conversations", q=phrase)
            return (time.perf_counter() - began) * 1000, (time.process_time() - cpu) * 1000, len(found["items"])

        print(f"first search: {(await timed(RARE))[0]:.0f} ms")
        began = time.perf_counter()
        await eventually(lambda: not search._being_sieved, 600)
        print(f"sieves made in {time.perf_counter() - began:.1f} s")
        for phrase in PHRASES:
            times, cpu, found = zip(*[await timed(phrase) for _ in range(9)], strict=True)
            print(f"{phrase!r}: {found[0]} found, {median(times):.0f} ms, {median(cpu):.0f} ms of CPU here")
    await db.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", metavar="NOVEL", type=lambda path: Path(path).read_text(encoding="utf-8").split())
    parser.add_argument("--conversations", type=int, default=5000)
    parser.add_argument("--messages", type=int, default=200)
    parser.add_argument("--database")
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(parser.parse_args(), folder))
