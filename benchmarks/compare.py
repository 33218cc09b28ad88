"""Roomy beside its peers in one run, on Pride and Prejudice: `make bench`.

The peers get a prompt of the size that Roomy is seen to send. Each figure is the median of the rounds, with its range.
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

import uvloop

from benchmarks import load, peers, provider, router, systems
from tests.support.servers import LocalPostgres, LocalRabbit, create_database

STREAMS = 100
DIRECT_SECONDS, PANEL_SECONDS = 3, 6.5
MOST_DELAY_MS = 250


def row(measure, ours, theirs, target, digits=1):
    ratios = [mine / other for mine, other in zip(ours, theirs, strict=True)]
    cells = measure, load.spread(ours, digits), load.spread(theirs, digits), load.spread(ratios, 2), target
    print(f"| {' | '.join(cells)} |", flush=True)


def note(text, figures):
    print(f"    {text}: " + ", ".join(f"{name} {value:.1f}" for name, value in figures.items()), flush=True)


async def turn_costs(system, servers, rounds):
    """Direct turns and turns with specialists, measured alternately."""
    watched = system.processes | {name: server.process for name, server in servers.items()}
    await load.at_once((await system.authors(8)).with_specialists, 8, 1, 1)
    direct, panel = [], []
    for _ in range(rounds):
        authors = await system.authors(STREAMS)
        direct.append(await load.measure(load.at_once(authors.direct, STREAMS, 3, DIRECT_SECONDS), watched))
        authors = await system.authors(STREAMS)
        panel.append(await load.measure(load.at_once(authors.with_specialists, STREAMS, 1, PANEL_SECONDS), watched))
    note("CPU per direct turn, ms", direct[-1].cpu_ms)
    note("CPU per turn with specialists, ms", panel[-1].cpu_ms)
    note("memory, MB", direct[-1].memory_mb)
    return {
        "direct": [sum(each.cpu_ms.values()) for each in direct],
        "panel": [sum(each.cpu_ms.values()) for each in panel],
        "memory": [sum(each.memory_mb[name] for name in system.processes) for each in direct],
    }


async def capacity(system, rate, seconds):
    """The highest rate, in steps of 12%, held for `seconds` with the 99th percentile under the limit."""
    held, rising = 0, None
    while rate >= 1:
        authors = await system.authors(round(rate * seconds / 2) + 1)
        try:
            slowest = load.percentile(await load.at_rate(authors.direct, rate, seconds), 99) * 1000
        except IndexError:  # so far behind that every conversation is busy
            slowest = float("inf")
        note(f"{rate:.1f} turns a second", {"p99 ms": slowest})
        passed = slowest < MOST_DELAY_MS
        held = max(held, rate * passed)
        if rising is not None and passed != rising:
            break
        rising, rate = passed, rate * (1.12 if passed else 1 / 1.12)
    return held


async def compare_turns(folder, url, postgres, rabbitmq, options):
    novel = systems.novel_file("pride-and-prejudice.txt")
    async with systems.roomy(folder, url, novel, servers=(postgres, rabbitmq)) as roomy:
        quiet = await load.at_rate((await roomy.authors(40)).direct, 5, 8)
        sizes = [(await chat.messages())[1]["reading"]["tokens"] * 3 for chat in roomy.chats]
        context = novel.read_bytes()[: round(statistics.mean(sizes))].decode(errors="ignore")
        print(f"Prompts are {len(context):,} characters.\nRoomy:", flush=True)
        ours = await turn_costs(roomy, {"postgres": postgres, "rabbitmq": rabbitmq}, options.rounds)
        our_rate = await capacity(roomy, 1100 / statistics.median(ours["direct"]), options.seconds)
    print("Reference stack:", flush=True)
    async with systems.reference(folder, url, postgres, context) as reference:
        theirs = await turn_costs(reference, {"postgres": postgres}, options.rounds)
    # Roomy's four processes use both cores, so the peer app gets a worker for each.
    async with systems.reference(folder, url, postgres, context, workers=2) as reference:
        await load.at_once((await reference.authors(16)).direct, 16, 1, 1)
        their_rate = await capacity(reference, 1100 / statistics.median(theirs["direct"]), options.seconds)
    row("CPU per direct turn, ms", ours["direct"], theirs["direct"], "at most 0.5")
    row("CPU per turn with three specialists, ms", ours["panel"], theirs["panel"], "at most 0.5")
    row("Memory at 100 streams, MB", ours["memory"], theirs["memory"], "at most 0.5", 0)
    row("Turns a second held", [our_rate], [their_rate], "at least 2")
    first_ms = statistics.median(quiet) * 1000
    row("First word against the Supervisor's end, ms", [first_ms], [first_ms + DIRECT_SECONDS * 1000], "at most 0.05")
    return context


async def call_costs(call, process, rounds):
    await load.at_once(call, 10, 1, 1)
    busy = [await load.measure(load.at_once(call, STREAMS, 2, DIRECT_SECONDS), {"": process}) for _ in range(rounds)]
    quiet = [statistics.median(await load.at_rate(call, 8, 4)) * 1000 for _ in range(rounds)]
    return [each.cpu_ms[""] for each in busy], quiet


async def compare_routers(folder, url, postgres, context, options):
    async with router.router(url, "anthropic", await create_database(postgres.url), context) as (process, call):
        our_cpu, our_first = await call_costs(call, process, options.rounds)
    messages = [{"role": "user", "content": context}]
    body = json.dumps({"model": "scripted", "stream": True, "max_tokens": 2000, "messages": messages}).encode()
    headers = {"Authorization": f"Bearer {peers.KEY}", "Content-Type": "application/json"}
    for rust, path, ending in ((True, "messages", b"message_stop"), (False, "chat/completions", b"[DONE]")):
        async with peers.litellm(folder, url, rust=rust) as (process, address), load.session() as http:

            async def call(address=address, path=path, rust=rust, ending=ending):
                began = time.perf_counter()
                async with http.post(f"{address}/v1/{path}", data=body, headers=headers) as response:
                    assert (response.headers.get("x-litellm-gateway") == "rust") == rust
                    return await load.first_word(response, began, ending)

            cpu, first = await call_costs(call, process, options.rounds if rust else 1)
        if rust:
            row("Router CPU per call, against LiteLLM's Rust path, ms", our_cpu, cpu, "at most 1")
            row("Router's delay to the first text, against the Rust path, ms", our_first, first, "within 1 ms")
        else:
            row("Router CPU per call, against its Python path, ms", our_cpu, cpu * options.rounds, "at most 0.1")


async def main(options):
    with tempfile.TemporaryDirectory() as name, LocalPostgres(durable=True) as postgres, LocalRabbit() as rabbitmq:
        async with provider.running() as url:
            print("| Measure | Roomy | Peer | Ratio | Target |\n|---|---|---|---|---|")
            context = await compare_turns(Path(name), url, postgres, rabbitmq, options)
            await compare_routers(Path(name), url, postgres, context, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=12, help="how long each rate must be held")
    uvloop.run(main(parser.parse_args()))
