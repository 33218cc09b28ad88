"""The full storm: `make chaos ARGS="--seed 7"`."""

import argparse
import asyncio
import tempfile
from pathlib import Path

from tests.chaos.storm import EVERY_FAULT, Storm
from tests.support.servers import LocalPostgres, LocalRabbit


async def main(options):
    folder = Path(tempfile.mkdtemp(prefix="roomy-chaos-"))
    print(f"The services' logs are in {folder}.")
    with LocalPostgres(durable=True) as postgres, LocalRabbit() as rabbitmq:
        async with Storm(folder, postgres, rabbitmq, seed=options.seed) as storm:
            figures = await storm.blow(EVERY_FAULT, turns=options.turns, authors=options.authors, log=print)
    for name, value in figures.items():
        print(f"{name}: {value}")
    assert figures["completed"] >= 0.99 * figures["not stopped"], "fewer than 99% completed"
    assert figures["slowest resumption"] <= 15, "a killed orchestrator's turn waited more than 15 s"
    print("The audit passed.")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--turns", type=int, default=2000)
parser.add_argument("--authors", type=int, default=32)
# Not uvloop, on which httpx raises AttributeError when a connection is reset just after it opens.
asyncio.run(main(parser.parse_args()))
