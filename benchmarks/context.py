"""What reading a long book costs: import, context, edits, memory, stalls, and misses of a provider's prefix cache.

    python -m benchmarks.context NOVEL.txt

The novel is measured as it is, with 2,000 entities, and then ten times over, with 20,000.
"""

import argparse
import asyncio
import multiprocessing
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from pathlib import Path

import uvloop

from roomy_core.db import Database
from roomy_core.text import estimate_tokens
from roomy_orchestrator.context import Inquiry, Library, Turn, build_context

BUDGET = 32_000
TURNS = 20
ANSWER = "It is a matter of what she wants and of what she is willing to give up for it [1.1]. " * 18
QUESTIONS = (
    "Who is {name}?",
    "Why does {name} {a} the {b} after the {c}?",
    "And what does she do about the {a}?",
    "How does {name} change after meeting {other}?",
    "Is the {a} in chapter {chapter} convincing?",
    "Could {name} have known about the {a} and the {b} before {other} told him of the {c}?",
)


def material(text, entities):
    """The book's own names, filled up with invented ones, and 300 seeded questions in the book's own words."""
    chance = random.Random(1)
    names = [name for name, _ in Counter(re.findall(r"(?<=[a-z,] )[A-Z]\w{3,}", text)).most_common(1000)]
    words = re.findall(r"\b[a-z]{5,}\b", text[:1_000_000])
    questions = [
        QUESTIONS[number % len(QUESTIONS)].format(
            **dict(zip("abc", chance.choices(words, k=3), strict=True)),
            name=chance.choice(names[:60]),
            other=chance.choice(names),
            chapter=chance.randint(1, 30),
        )
        for number in range(300)
    ]
    names += [f"Ivan{number} Petrov{number}" for number in range(entities - len(names))]
    return names, questions, lambda size: " ".join(chance.choices(words, k=size)) + "."


async def furnish(db, workspace_id, novel, names, sentence):
    """Five facts for each entity, and a summary for each chapter."""
    from roomy_core.db import update
    from roomy_core.tables.manuscript import chapters
    from roomy_core.world import NewEntity, NewFact, add_entities

    ids = [chapter["id"] for chapter in novel["chapters"]]
    entities = [
        NewEntity(
            name=name,
            aliases=[f"Little{number}"],
            facts=[NewFact(text=sentence(12), from_chapter_id=ids[(number + 70 * at) % len(ids)]) for at in range(5)],
        )
        for number, name in enumerate(names)
    ]
    async with db.write(workspace_id) as tx:
        await add_entities(tx, novel["id"], entities)
        for chapter_id in ids:
            await tx.run(update(chapters).filter_by(id=chapter_id).values(summary=sentence(50)))
    return ids


async def timed(work):
    began = time.perf_counter()
    return await work, time.perf_counter() - began


async def read_as_an_orchestrator(url, workspace_id, novel_id, as_of, questions):
    """Runs in a process of its own, which has imported all that an orchestrator does."""
    import roomy_orchestrator.service  # noqa: F401

    db = Database(url)
    library, figures, ticks = Library(db, max_bytes=96 << 20), {}, []
    async with db.read(workspace_id):
        figures["memory before the book (MB)"] = resident("VmRSS")

    async def tick():
        while True:
            ticks.append(time.perf_counter())
            await asyncio.sleep(0.002)

    async def turn(question, revisions=None, **more):
        book = await library.open(workspace_id, novel_id, revisions)
        history = [Turn(("user", "assistant")[at % 2], ANSWER if at % 2 else questions[at], at) for at in range(20)]
        await build_context(book, Inquiry(question, history, BUDGET, 800, **more))
        return book.revisions

    ticking = asyncio.create_task(tick())
    revisions, figures["first context of a process (s)"] = await timed(turn(questions[0]))
    library = Library(db, max_bytes=96 << 20)
    _, figures["cold context (s)"] = await timed(turn(questions[0]))
    _, figures["first reader's first context (s)"] = await timed(turn(questions[0], as_of_chapter_id=as_of))
    ticking.cancel()
    figures["longest pause of the event loop meanwhile (ms)"] = 1000 * max(b - a for a, b in pairwise(ticks))
    for label, more in (("warm context", {}), ("warm first reader", {"as_of_chapter_id": as_of})):
        began = time.process_time()
        times = [1000 * (await timed(turn(question, revisions, **more)))[1] for question in questions]
        figures[f"{label}, median (ms)"] = statistics.median(times)
        figures[f"{label}, 95th percentile (ms)"] = statistics.quantiles(times, n=20)[-1]
        figures[f"{label}, mean CPU (ms)"] = 1000 * (time.process_time() - began) / len(times)
    figures["memory with the book (MB)"], figures["peak memory (MB)"] = resident("VmRSS"), resident("VmHWM")
    await db.close()
    return figures


def resident(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def in_process(*arguments):
    return uvloop.run(read_as_an_orchestrator(*arguments))


async def ask(world, conversation, text):
    run = await world.call("POST", f"/conversations/{conversation['id']}/messages", 202, text=text)
    return f"/runs/{run['run_id']}/events"


async def cache_misses(world, provider, questions):
    """The share of the budget, per call, that follows the longest run of whole messages already sent."""
    provider.reset()
    provider.script = lambda request: {"specialists": [], "direct_answer": ANSWER}
    conversation = await world.call("POST", "/conversations", 201)
    for question in questions[:TURNS]:
        await world.author.get(await ask(world, conversation, question))
    seen, missed = set(), 0
    for request in provider.requests:
        for count, (_, text) in enumerate(request.messages, 1):
            missed += 0 if tuple(request.messages[:count]) in seen else estimate_tokens(text)
            seen.add(tuple(request.messages[:count]))
    assert len(provider.requests) == TURNS
    return 100 * missed / TURNS / BUDGET


async def longest_gap(bystander, provider, work):
    """The longest wait, in another author's streaming answer, while `work` is done."""
    from tests.support.provider import Reply

    endless = '{"specialists": [], "direct_answer": "' + "word " * 8000 + '"}'
    provider.script = lambda request: Reply(endless, chunk_size=5, delay=0.02)
    events = await ask(bystander, await bystander.call("POST", "/conversations", 201), "Go on.")
    arrivals, task = [], None
    async with bystander.author.stream("GET", events) as stream:
        async for line in stream.aiter_lines():
            if "TEXT_MESSAGE_CONTENT" in line:
                arrivals.append(time.perf_counter())
                task = task or asyncio.create_task(work())
                if task.done():
                    break
    await bystander.author.post(events.replace("events", "cancel"))
    return await task, 1000 * max(b - a for a, b in pairwise(arrivals))


async def measure(author, bystander, db, provider, text, times):
    from tests.support.world import World

    figures, data = {}, "\n\n".join([text] * times).encode()
    names, questions, sentence = material(text, 2000 * times)

    async def import_and_search():
        novel, figures["import through HTTP (s)"] = await timed(author.import_novel(data))
        world = World(author, novel)
        _, figures["first search through HTTP (s)"] = await timed(world.read("/search", q=questions[1]))
        return world

    world, figures["longest gap in another author's stream (ms)"] = await longest_gap(
        bystander, provider, import_and_search
    )
    figures["words"] = world.novel["words"]
    chapters = await furnish(db, author.workspace_id, world.novel, names, sentence)
    scene = await world.read(f"/scenes/{world.scenes[9]}")
    for word in ("aardvark", "zyzzyva"):
        paragraphs = [*scene["paragraphs"], {"spans": [{"text": word}]}]
        saved = await world.call(
            "PUT", f"/scenes/{scene['id']}/text", 200, base_version_id=scene["version_id"], paragraphs=paragraphs
        )
        scene["version_id"] = saved["version_id"]
        found, seconds = await timed(world.read("/search", q=word))
        assert found["items"][0]["scene_id"] == scene["id"]
    figures["search straight after an edit (ms)"] = 1000 * seconds
    searches = [1000 * (await timed(world.read("/search", q=question)))[1] for question in questions[:100]]
    figures["search through HTTP, median (ms)"] = statistics.median(searches)
    figures["prefix-cache misses (% of the budget)"] = await cache_misses(world, provider, questions)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        arguments = (db.url, author.workspace_id, world.novel["id"], chapters[len(chapters) // 2], questions)
        return figures | await asyncio.wrap_future(pool.submit(in_process, *arguments))


async def main(path, sizes):
    # Imported here, to keep the other services out of the process whose memory is measured.
    from benchmarks.recall import installation
    from tests.support.author import Author
    from tests.support.provider import ScriptedProvider
    from tests.support.world import World

    # Project Gutenberg's header and licence would make matter of all that follows the first copy.
    text = max(re.split(r"\*\*\* ?(?:START|END) OF.*", path.read_text(encoding="utf-8-sig")), key=len)
    async with ScriptedProvider() as provider:
        with tempfile.NamedTemporaryFile("w", suffix=".toml") as routes:
            print(provider.routes(), file=routes, flush=True)
            async with (
                installation(routes=routes.name) as (url, db),
                await Author.create(url, db) as author,
                await Author.create(url, db) as other,
            ):
                bystander = await World.of(other, "A short story.")
                columns = [await measure(author, bystander, db, provider, text, times) for times in sizes]
    print(f"{'':50}", *(f"{f'× {times}':>14}" for times in sizes))
    for label in columns[0]:
        print(f"{label:50}", *(f"{column[label]:14,.2f}" for column in columns))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 10])
    options = parser.parse_args()
    uvloop.run(main(options.novel, options.sizes))
