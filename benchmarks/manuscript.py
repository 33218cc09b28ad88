"""What a long book costs through HTTP: import, reads, a save, a new draft, export and deletion.

    python -m benchmarks.manuscript NOVEL.txt [--postgres] [--times 1 10]

While each whole-book step runs, another author calls /healthz every 20 ms and saves four times a second. The longest
waits are the stall of the event loop, which carries every stream, and the wait to write.
CPU and memory are the gateway's (all four services', on SQLite) and, apart, those of the process that it starts.
"""

import argparse
import asyncio
import re
import statistics
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from tests.support import servers
from tests.support.author import expect
from tests.support.stack import Hosted, Up

ROUTES = """
[providers.none]
kind = "openai-compatible"
base_url = "http://127.0.0.1:{port}/v1"
context_window = 128000
[scopes.default]
primary = "none/never-called"
"""


def repeated(text, times):
    """The book between its licence notices, several times over. A word sets each copy's paragraphs apart."""
    body = re.split(r"^\*\*\* ?(?:START|END) OF .*$", text, flags=re.MULTILINE)
    body = body[len(body) // 2]
    return text if times == 1 else "".join(body.replace(" the ", f" the{copy} ") for copy in range(times))


class Meter:
    def __init__(self, gateway, bystander, path):
        self.gateway, self.bystander, self.path = gateway, bystander, path

    async def longest_wait(self, task, request, pause):
        longest = 0
        while not task.done():
            asked = time.perf_counter()
            (await request()).raise_for_status()
            longest = max(longest, time.perf_counter() - asked)
            await asyncio.wait([task], timeout=pause)
        return longest

    async def peak_memory(self, task):
        own = child = 0
        while not task.done():
            own = max(own, self.gateway.memory_info().rss)
            with suppress(psutil.Error):
                started = [each for each in self.gateway.children() if "offload" in " ".join(each.cmdline())]
                child = max([child, *(each.memory_info().rss for each in started)])
            await asyncio.wait([task], timeout=0.05)
        return own >> 20, child >> 20

    async def whole_book(self, name, request):
        cpu, started = self.gateway.cpu_times(), time.perf_counter()
        task = asyncio.ensure_future(request)
        (own, child), stall, write = await asyncio.gather(
            self.peak_memory(task),
            self.longest_wait(task, lambda: self.bystander.get(f"{self.bystander.url}/healthz"), 0.02),
            self.longest_wait(task, lambda: self.bystander.patch(self.path, json={"synopsis": "Rain."}), 0.25),
        )
        seconds = time.perf_counter() - started
        used = [after - before for before, after in zip(cpu, self.gateway.cpu_times(), strict=True)]
        print(
            f"| {name} | {seconds:.2f} s | {sum(used[:2]):.2f} s | {sum(used[2:4]):.2f} s | {own} MB | {child} MB"
            f" | {stall * 1000:.0f} ms | {write * 1000:.0f} ms |"
        )
        return task.result().raise_for_status()

    async def small(self, name, request, count=20):
        times, cpu = [], sum(self.gateway.cpu_times()[:2])
        for number in range(count):
            started = time.perf_counter()
            (await request(number)).raise_for_status()
            times.append(time.perf_counter() - started)
        cpu = (sum(self.gateway.cpu_times()[:2]) - cpu) / count
        print(f"| {name} | {statistics.median(times) * 1000:.1f} ms | {cpu * 1000:.1f} ms | | | | | |")


async def measure(stack, text):
    async with await stack.author() as author, await stack.author() as bystander:
        author.timeout = 600
        small = await bystander.import_novel("Chapter 1\n\nIt rained.")
        meter = Meter(stack.processes["gateway"][0].handle, bystander, f"/novels/{small['id']}")
        print("| Step | Time | CPU | Child's CPU | Memory | Child's memory | Stall | Write |\n" + "|---" * 8 + "|")
        upload = {"file": ("novel.txt", text.encode())}
        novel = (await meter.whole_book("Import", author.post("/novels", files=upload))).json()
        path, chapter = f"/novels/{novel['id']}", novel["chapters"][len(novel["chapters"]) // 2]
        scene = await author.read(f"{path}/scenes/{chapter['scenes'][0]['id']}")

        async def save(number):
            body = {"base_version_id": scene["version_id"], "paragraphs": scene["paragraphs"]}
            body["paragraphs"].append({"spans": [{"text": f"Line {number}."}]})
            reply = await author.put(f"{path}/scenes/{scene['id']}/text", json=body)
            scene["version_id"] = expect(reply, 200)["version_id"]
            return reply

        await meter.small("List the novels", lambda _: author.get("/novels"))
        await meter.small("Read the outline", lambda _: author.get(path))
        await meter.small("Read a chapter", lambda _: author.get(f"{path}/chapters/{chapter['id']}"))
        await meter.small("Save a scene", save)
        move = f"{path}/chapters/{chapter['id']}"
        await meter.small("Move a chapter far", lambda n: author.patch(move, json={"position": n % 2 * 10**6}), 4)
        draft = {"file": ("draft.txt", text.replace(" very ", " most ").encode())}
        await meter.whole_book("Apply a draft that changes most scenes", author.post(f"{path}/draft", files=draft))
        for old, new in (("Pierre", "Pyotr"), ("the", "ye")):
            found = await meter.whole_book(f"Find “{old}”", author.get(f"{path}/matches?text={old}"))
            order = {"text": old, "replacement": new, "revision": found.json()["revision"]}
            name = f"Replace it {found.json()['total']:,} times"
            await meter.whole_book(name, author.post(f"{path}/replacements", json=order))
        for kind in ("txt", "docx"):
            await meter.whole_book(f"Export {kind}", author.get(f"{path}/export?format={kind}"))
        await meter.whole_book("Delete", author.delete(path))
        print(f"\n{novel['words']:,} words, {novel['chapter_count']:,} chapters\n")


async def main(options):
    for times in options.times:
        with ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            routes = folder / "routes.toml"
            routes.write_text(ROUTES.format(port=servers.free_port()))
            if options.postgres:
                database = await servers.create_database(cleanup.enter_context(servers.postgres()))
                stack = Hosted(folder, routes, database, cleanup.enter_context(servers.rabbitmq()))
            else:
                stack = Up(folder, routes)
            async with stack:
                await measure(stack, repeated(options.novel.read_text(encoding="utf-8-sig"), times))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path)
    parser.add_argument("--postgres", action="store_true", help="separate services on PostgreSQL, not `roomy up`")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    asyncio.run(main(parser.parse_args()))
