"""Two promises to those who host Roomy: fairness under a flood, and flat memory under long load.

python -m benchmarks.hosting flood
python -m benchmarks.hosting soak --minutes 10
"""

import argparse
import asyncio
import tempfile
import time
import uuid
from collections import Counter
from pathlib import Path

import uvloop

from benchmarks import load, provider, systems
from tests.support.servers import LocalPostgres, LocalRabbit

SECONDS = 20


async def flood(roomy, options):
    """The default limits are on. One workspace sends far past them while the others keep within theirs."""
    (flooder, novel), *_ = roomy.novels
    chats = [await flooder.new_chat(novel) for _ in range(50)]
    del roomy.novels[0]
    authors, replies = await roomy.authors(40), Counter()
    await load.at_once(authors.direct, len(roomy.novels), 1, 1)

    async with load.session() as http:

        async def send():
            url = f"{flooder.url}/api/v1{chats[replies.total() % len(chats)].path}/messages"
            headers = {"Authorization": f"Bearer {flooder.token}", "Idempotency-Key": uuid.uuid4().hex}
            async with http.post(url, json={"text": systems.QUESTIONS[0]}, headers=headers) as reply:
                replies[reply.status] += 1

        quiet = await load.at_rate(authors.direct, 5, SECONDS)
        during, _ = await asyncio.gather(
            load.at_rate(authors.direct, 5, SECONDS), load.at_rate(send, options.per_second, SECONDS)
        )
    before, after = (load.percentile(firsts, 95) * 1000 for firsts in (quiet, during))
    print(
        f"95th percentile of the first word: {before:.1f} ms quiet, {after:.1f} ms in the flood: {after / before:.2f}x"
    )
    print(f"The flood of {options.per_second} requests a second got: {dict(replies)}")


async def soak(roomy, options):
    began, turns = time.monotonic(), 0
    while (minutes := (time.monotonic() - began) / 60) < options.minutes:
        direct, panel = await roomy.authors(40), await roomy.authors(10)
        both = load.at_once(direct.direct, 40, 18, 3), load.at_once(panel.with_specialists, 10, 9, 6)
        turns += sum(map(len, await asyncio.gather(*both)))
        memory = ", ".join(f"{name} {load.megabytes(process):.0f}" for name, process in roomy.processes.items())
        print(f"from minute {minutes:4.1f}, {turns} turns in all, MB: {memory}", flush=True)


async def main(options):
    settings = {"workspaces": 9, "runs_per_minute": 60} if options.what == "flood" else {}
    novel = systems.novel_file("pride-and-prejudice.txt")
    with tempfile.TemporaryDirectory() as folder, LocalPostgres(durable=True) as postgres, LocalRabbit() as rabbitmq:
        async with (
            provider.running() as url,
            systems.roomy(Path(folder), url, novel, servers=(postgres, rabbitmq), **settings) as roomy,
        ):
            await {"flood": flood, "soak": soak}[options.what](roomy, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["flood", "soak"])
    parser.add_argument("--per-second", type=int, default=200)
    parser.add_argument("--minutes", type=float, default=10)
    uvloop.run(main(parser.parse_args()))
