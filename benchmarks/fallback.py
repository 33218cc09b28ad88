"""What an author sees while the primary is dead, hanging, rate-limited or failing before its text.

    python -m benchmarks.fallback [--turns 1000]

Each case runs whole chat turns through the API of `roomy up`. It counts visible errors, and then times the first
word one turn at a time, with the breaker open. Those turns alternate with a healthy installation's, so that both
meet the same noise.
"""

import argparse
import asyncio
import json
import statistics
import tempfile
import time
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from pathlib import Path

import uvloop

from benchmarks import provider
from tests.support.servers import free_port
from tests.support.stack import Up

QUICK = {"chunks": 4, "gap_ms": 2}
NOVEL = "Chapter 1\n\nVittoria kept the lighthouse.\n\nChapter 2\n\nThe storm came in the night.\n"
AT_ONCE = 10


@asynccontextmanager
async def installation(fault):
    """Yields a function that runs one turn, and gives the seconds to its first word or `None` if it went wrong."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        urls = {"spare": await stack.enter_async_context(provider.running(**QUICK))}
        if fault == "dead":
            urls["lab"] = f"http://127.0.0.1:{free_port()}/v1"
        else:
            urls["lab"] = await stack.enter_async_context(provider.running(**{"fault": fault} if fault else QUICK))
        tables = [
            f'[providers.{name}]\nkind = "openai-compatible"\nbase_url = "{url}"\ncontext_window = 128000\n'
            f"first_text_seconds = {2 if fault == 'hang' and name == 'lab' else 30}\n"
            for name, url in urls.items()
        ]
        routes = folder / "routes.toml"
        routes.write_text("".join(tables) + '[scopes.default]\nprimary = "lab/scripted"\nfallback = "spare/scripted"\n')
        roomy = await stack.enter_async_context(Up(folder, routes))
        author = await stack.enter_async_context(await roomy.author())
        novel = await author.import_novel(NOVEL)

        async def turn():
            chat = await author.new_chat(novel)
            began, first, text = time.perf_counter(), None, ""
            async with aclosing(author.events(await chat.send("Who is Vittoria?"))) as events:
                async for event in events:
                    if event["type"] == "TEXT_MESSAGE_CONTENT":
                        first, text = first or time.perf_counter() - began, text + event["delta"]
            right = event["type"] == "RUN_FINISHED" and text.split() == [provider.WORD.strip()] * QUICK["chunks"]
            return first if right else None

        yield turn


async def errors_in(turn, turns):
    async def some(count):
        return [await turn() for _ in range(count)].count(None)

    return sum(await asyncio.gather(*(some(len(range(lane, turns, AT_ONCE))) for lane in range(AT_ONCE))))


async def main(options):
    async with installation(None) as healthy:
        await errors_in(healthy, options.turns)
        for fault in ("dead", "hang", "rate-limit", "error"):
            async with installation(fault) as faulty:
                errors = await errors_in(faulty, options.turns)
                pairs = [(await healthy(), await faulty()) for _ in range(options.timed)]
            usual, with_fault = (statistics.median(times) * 1000 for times in zip(*pairs, strict=True))
            result = {"primary": fault, "turns": options.turns, "visible_errors": errors}
            print(json.dumps(result | {"healthy_ms": round(usual, 2), "later_ms": round(with_fault - usual, 2)}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--turns", type=int, default=1000)
    parser.add_argument("--timed", type=int, default=100)
    uvloop.run(main(parser.parse_args()))
