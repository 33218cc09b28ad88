"""The operators' charts over many call records: `python -m benchmarks.usage [CALLS]`."""

import asyncio
import random
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from roomy_core.db import Database
from roomy_core.migrations import migrate
from roomy_core.tables.schema import now
from tests.support import servers
from tests.support.operating import operating, record_calls

WORKSPACES = 200
BATCH = 500
SCOPES = ("chat", "chat", "chat", "proofreading", "rewriting", "structure", "chapter")


async def fill(operator, calls):
    """Spread over 30 days, oldest first, in a batch for one workspace at a time."""
    chance, start = random.Random(1), now() - timedelta(days=29)
    workspaces = [(await operator.guest()).workspace_id for _ in range(WORKSPACES)]
    for first in range(0, calls, BATCH):
        batch = [
            {
                "scope": chance.choice(SCOPES),
                "provider": chance.choice(("openai", "mistral", "lab")),
                "latency_ms": chance.randrange(300, 9000),
                "started_at": start + timedelta(days=29) * (number / calls),
            }
            for number in range(first, first + BATCH)
        ]
        await record_calls(operator.db, chance.choice(workspaces), *batch)


async def measure(url, folder, calls):
    db = Database(url)
    await migrate(db)
    async with operating(db, folder) as operator:
        await fill(operator, calls)
        for by in ("scope", "provider", "workspace"):
            looks = []
            for period in ("week", "month", "month"):
                began = time.perf_counter()
                usage = await operator.read("/operator/usage", by=by, period=period)
                looks.append(f"{period} {1000 * (time.perf_counter() - began):.0f} ms")
            print(f"{url.partition(':')[0]}, {usage['total']['attempts']} calls, by {by}: {', then '.join(looks)}")
    await db.close()


async def main(calls):
    with tempfile.TemporaryDirectory() as folder, servers.postgres() as server:
        for url in (f"sqlite:///{folder}/roomy.db", await servers.create_database(server)):
            await measure(url, Path(folder), calls)


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000))
