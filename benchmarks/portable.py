"""What moving a large workspace costs, and how long other requests wait meanwhile.

python -m benchmarks.portable MANUSCRIPT [--copies N] [--postgres]
"""

import argparse
import asyncio
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from roomy_core.ids import new_id
from tests.portable.archives import VERSION_1, bring, content, export, packed
from tests.support import servers
from tests.support.provider import ScriptedProvider
from tests.support.stack import Up

ENTITIES, MESSAGES = 2000, 1000


def crowded():
    """The small kept archive, with a large World and a long conversation."""
    records = content(VERSION_1)
    entities, facts, messages = (records[f"novels/1/{name}.jsonl"] for name in ("entities", "facts", "messages"))
    for number in range(ENTITIES):
        entities.append(entities[0] | {"id": new_id(), "name": f"Person {number}"})
        facts += [facts[0] | {"id": new_id(), "entity_id": entities[-1]["id"]} for _ in range(5)]
    messages += [messages[number % 2] | {"id": new_id(), "position": number} for number in range(2, MESSAGES)]
    return packed(records)


async def measure(name, process, bystander, work):
    def cpu():
        return sum(process.cpu_times()[:4])

    used, started, longest, memory = cpu(), time.perf_counter(), 0, 0
    task = asyncio.create_task(work)
    while not task.done():
        asked = time.perf_counter()
        await bystander.read("/novels")
        longest, memory = max(longest, time.perf_counter() - asked), max(memory, process.memory_info().rss)
        await asyncio.wait([task], timeout=0.1)
    print(
        f"{name:14} {time.perf_counter() - started:6.2f} s, {cpu() - used:6.2f} CPU s, {memory >> 20} MB resident, "
        f"longest other request {longest * 1000:.0f} ms"
    )
    return task.result()


async def main(options, folder, server):
    async with ScriptedProvider() as provider:
        (folder / "routes.toml").write_text(provider.routes())
        settings = {"database_url": await servers.create_database(server)} if server else {}
        stack = Up(folder, folder / "routes.toml", **settings)
        stack.database_url = settings.get("database_url", stack.database_url)
        async with stack, await stack.author() as source, await stack.author() as target, await stack.author() as other:
            source.timeout = target.timeout = 600
            for _ in range(options.copies):
                await source.import_novel(options.manuscript.read_bytes(), options.manuscript.name)
            await bring(source, crowded())
            process = stack.everything[0].handle
            print(f"before: {process.memory_info().rss >> 20} MB resident")
            archive = await measure("export", process, other, export(source))
            await measure("import", process, other, bring(target, archive))
            await measure("import again", process, other, bring(target, archive))
            assert content(await export(target)) == content(archive)
            print(f"archive: {len(archive) / 2**20:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manuscript", type=Path)
    parser.add_argument("--copies", type=int, default=5)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        asyncio.run(main(options, Path(folder), options.postgres and running.enter_context(servers.postgres())))
