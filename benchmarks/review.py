"""A review of War and Peace on the hosted stack, while other workspaces chat.

python -m benchmarks.review [--call-seconds 1.5]

The reviewing model is scripted, and takes the same time over every call. Real ones take ten times longer, which
leaves Roomy's own pauses a smaller share.
"""

import argparse
import asyncio
import json
import re
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import uvloop

from benchmarks import load, provider, systems
from benchmarks.turns import by_process
from roomy_worker.settings import WorkerSettings
from tests.support.provider import Reply, ScriptedProvider
from tests.support.reviews import Editor, Reviewed, problem, reading, section
from tests.support.servers import LocalPostgres, LocalRabbit

CAST = ("Pierre", "Natásha", "Prince Andrew", "Nicholas", "Princess Mary", "Napoleon", "Kutúzov", "Sónya")
SLOTS = WorkerSettings.model_fields["book_slots"].default
TURNS_PER_SECOND = 4
_SENTENCE = re.compile(r"(?<=\. )[A-Z][^.\n]{40,160}\.")


class SlowEditor(Editor):
    """Quotes real sentences, so that checking and comparing have as much to do as with a real model."""

    def __init__(self, seconds):
        super().__init__()
        self.seconds, self.calls = seconds, []

    async def __call__(self, request):
        began, reply = time.perf_counter(), super().__call__(request)
        await asyncio.sleep(began + self.seconds - time.perf_counter())
        self.calls.append((request.schema_name, began, time.perf_counter()))
        return Reply(json.dumps(reply) if request.schema else reply, chunk_size=200)

    def review_reading(self, request):
        passage = section(request, "passage")
        sentences = _SENTENCE.findall(passage)
        facts = [(name, sentence) for sentence in sentences for name in CAST if name in sentence][:6]
        reply = reading(passage, facts, map(problem, sentences[:1]), CAST)
        return reply | {"summary": " ".join(sentences[:2]) or reply["summary"]}


def busy(calls, began, ended):
    return f"{100 * sum(end - start for _, start, end in calls) / (SLOTS * (ended - began)):.1f}%"


async def time_of_ending(author, run_id):
    events = await author.watch(run_id)
    assert events.outcome == "success", events[-1]
    return time.perf_counter()


async def chat_until(done, authors):
    turns = []
    while not done.done():
        turns.append(asyncio.create_task(authors.direct()))
        await asyncio.wait([done], timeout=1 / TURNS_PER_SECOND)
    return await asyncio.gather(*turns)


async def report(folder, servers, options):
    async with provider.running(chunks=20) as chat_url, ScriptedProvider() as model:
        model.script = editor = SlowEditor(options.call_seconds)
        (routes := folder / "both.toml").write_text(
            f"{systems.routes_file(folder, chat_url).read_text()}"
            f'[providers.editor]\nkind = "openai-compatible"\nbase_url = "{model.url}"\ncontext_window = 128000\n'
            '[scopes.structure]\nprimary = "editor/scripted"\n'
        )
        chatted = systems.novel_file("pride-and-prejudice.txt")
        async with (
            systems.roomy(folder, chat_url, chatted, servers=servers, workspaces=2, ROOMY_ROUTES=routes) as roomy,
            await roomy.stack.author() as author,
        ):
            novel = await Reviewed.of(author, systems.novel_file("war-and-peace.txt").read_bytes())
            authors = await roomy.authors(100)
            await load.at_rate(authors.direct, TURNS_PER_SECOND, 2)
            quiet = await load.measure(load.at_rate(authors.direct, TURNS_PER_SECOND, 8), roomy.processes)
            asked = time.perf_counter()
            run_id = await novel.start()
            accepted = time.perf_counter()
            watching = asyncio.create_task(time_of_ending(author, run_id))
            during = await load.measure(chat_until(watching, authors), roomy.processes)
            ended, review = watching.result(), await novel.latest()
            # Conversations have grown meanwhile, so the quiet value is taken on both sides.
            quiet.firsts += await load.at_rate(authors.direct, TURNS_PER_SECOND, 8)
            opened = time.perf_counter()
            await novel.read(f"/reviews/{review['id']}")
            opened = time.perf_counter() - opened
    assert review["status"] == "completed"
    readings = [call for call in editor.calls if call[0] == "review_reading"]
    print(f"{review['words']:,} words, {len(editor.calls)} calls, {ended - asked:.1f} s")
    print(f"accepted in {(accepted - asked) * 1000:.0f} ms; the report is served in {opened * 1000:.0f} ms")
    print(f"{SLOTS} whole-book slots busy (target 90%): {busy(editor.calls, accepted, ended)} of the whole review,")
    print(f"  {busy(readings, readings[0][1], readings[-1][2])} while chapters are read")
    later = editor.calls[len(readings) :]
    pauses = (readings[0][1] - accepted, later[0][1] - readings[-1][2], ended - later[-1][2])
    print("  no call under way: {:.1f} s to plan, {:.1f} s to check the readings, {:.1f} s to save".format(*pauses))
    print("memory, MB (target 250): " + ", ".join(f"{name} {mb:.0f}" for name, mb in during.memory_mb.items()))
    turns_per_call = len(during.firsts) / len(editor.calls)
    beyond_chat = {name: (ms - quiet.cpu_ms[name]) * turns_per_call for name, ms in during.cpu_ms.items()}
    print(f"CPU per call of the review, ms: {by_process(beyond_chat)}")
    for name, rank in (("median", 50), ("p95", 95)):
        before, now = quiet.first_ms(rank), during.first_ms(rank)
        print(f"chat's first word, {name} (target 2x): {now:.1f} ms, quiet {before:.1f} ms, {now / before:.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--call-seconds", type=float, default=1.5)
    with ExitStack() as stack:
        started = [*map(stack.enter_context, (LocalPostgres(durable=True), LocalRabbit()))]
        uvloop.run(report(Path(stack.enter_context(tempfile.TemporaryDirectory())), started, parser.parse_args()))
