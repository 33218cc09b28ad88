"""What one chat turn costs Roomy, on a novel of 120,000 words and one of 560,000.

python -m benchmarks.turns [--hosted]
"""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

import uvloop

from benchmarks import load, provider, systems
from tests.support.servers import LocalPostgres, LocalRabbit

NOVELS = ("pride-and-prejudice.txt", "war-and-peace.txt")


def by_process(figures):
    parts = ", ".join(f"{name} {value:.1f}" for name, value in figures.items())
    return f"{sum(figures.values()):.1f}" + (f" ({parts})" if len(figures) > 1 else "")


async def report(name, servers, options):
    with tempfile.TemporaryDirectory() as folder:
        async with (
            provider.running() as url,
            systems.roomy(Path(folder), url, systems.novel_file(name), servers=servers, workspaces=1) as roomy,
        ):
            watched = roomy.processes | (
                {"postgres": servers[0].process, "rabbitmq": servers[1].process} if servers else {}
            )
            authors = await roomy.authors(options.streams)
            print(f"{name}\n  first word of the first turn, index cold: {await authors.direct() * 1000:.0f} ms")
            quiet = await load.measure(load.at_rate(authors.direct, 5, 10), {})
            print(f"  first word at 5 turns/s: median {quiet.first_ms():.1f}, p95 {quiet.first_ms(95):.1f} ms")
            busy = await load.measure(load.at_once(authors.direct, options.streams, 4, 3), watched)
            print(f"  at {options.streams} streams: median {busy.first_ms():.1f}, p95 {busy.first_ms(95):.1f} ms")
            print(f"  CPU per direct turn, ms: {by_process(busy.cpu_ms)}")
            authors = await roomy.authors(options.streams)
            panel = await load.measure(load.at_once(authors.with_specialists, options.streams // 2, 2, 6.5), watched)
            print(f"  CPU per turn with three specialists, ms: {by_process(panel.cpu_ms)}")
            memory = {name: max(busy.memory_mb[name], panel.memory_mb[name]) for name in roomy.processes}
            print(f"  memory, MB: {by_process(memory)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--hosted", action="store_true", help="four services on PostgreSQL and RabbitMQ")
    parser.add_argument("--streams", type=int, default=100)
    parser.add_argument("novels", nargs="*", default=NOVELS)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        started = (
            [*map(stack.enter_context, (LocalPostgres(durable=True), LocalRabbit()))] if arguments.hosted else None
        )
        for novel in arguments.novels:
            uvloop.run(report(novel, started, arguments))
