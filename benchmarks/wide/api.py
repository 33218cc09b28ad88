"""Every read in the OpenAPI document, and the main writes."""

import asyncio
import re
from collections import Counter
from functools import partial
from itertools import chain, count, islice, permutations

from benchmarks.wide.clock import JOB, READ, WRITE
from roomy_core.db import select
from roomy_core.tables.world import facts
from roomy_gateway.chat import search
from tests.support.author import Chat, eventually
from tests.support.reviews import Editor, problem, section
from tests.support.world import reader, reading

TIMES = 5
NAME = re.compile(r"(?<=[a-z,] )[A-Z][^\W\dA-Z]{3,}")
# Its time is the provider's.
NOT_TIMED = {"list_provider_models"}
QUERIES = {
    "list_messages": ["latest=true"],
    "list_conversations": ["", "q=xylophone"],
    "list_runs": ["", "in_progress=true", "kind=review"],
    "search_novel": ["q=the+old+letter"],
    "list_entities": ["", "q=ann&limit=8"],
    "export_novel": ["format=md", "format=docx"],
    "get_usage": ["period=day", "period=month", "period=month&by=workspace"],
}


def cast_list(text, size):
    """The novel's commonest capitalised words, and pairs of them when those run out."""
    words = [word for word, _ in Counter(NAME.findall(text)).most_common()]
    names = islice(chain(words, map(" ".join, permutations(words[-200:], 2))), size)
    return "name,age,notes\n" + "".join(f"{name},{at % 80},Number {at} of the cast\n" for at, name in enumerate(names))


class Script(Editor):
    """Eight names and relations in each passage that is extracted, and a problem in each that is reviewed."""

    def __call__(self, request):
        if text := section(request, "text"):
            return text.replace(" the ", " teh ", 3)
        return super().__call__(request)

    def world_passage(self, request):
        found = list({match[0]: match for match in NAME.finditer(request.last)}.values())[:8]
        quotes = [" ".join(request.last[each.start() : each.start() + 70].split()[:-1]) for each in found]
        related = [(each[0], quote, quote, found[0][0]) for each, quote in zip(found, quotes, strict=True)]
        return reading(*(each[0] for each in found), facts=related)

    world_conflicts = staticmethod(reader({}))

    def review_reading(self, request):
        found = super().review_reading(request)
        return found | {"problems": [problem(found["key_quote"])]}


async def furnish(clock, world, text, entities):
    """The jobs that read the whole book, which leave something for the reads to find."""
    await clock.time("import a cast list", partial(world.import_list, cast_list(text, entities)), JOB)

    async def job(start):
        await start()
        while (status := (await world.read("/runs", limit=1))["items"][0]["status"]) in ("queued", "running"):
            await asyncio.sleep(0.2)
        assert status == "completed"

    await clock.time("extraction", partial(job, world.start_extraction), 12 * JOB)
    await clock.time("review", partial(job, world.start), 12 * JOB)


async def _done(response):
    response = await response
    assert response.is_success, f"{response.url} {response.text[:300]}"
    return response


async def writes(clock, world, chat):
    """Gives the ids of what it made."""
    author, serial = world.author, count()

    async def step(name, method, path, times=TIMES, /, **body):
        call = partial(author.request, method, world.path + path, json=body or None)
        response = await clock.time(name, lambda: _done(call()), WRITE, times)
        return response.content and response.json()

    async def run(path, **body):
        run_id = (await world.call("POST", path, 202, **body))["run_id"]
        assert (await author.watch(run_id)).outcome == "success"
        return run_id

    ask = partial(run, f"/conversations/{chat.id}/messages", text="Why is the letter kept secret?")
    ids = {"run_id": await clock.time("a turn", ask, WRITE, TIMES)}
    await clock.time("a turn with specialists", partial(ask, specialists=["law", "history"]), 2 * WRITE, TIMES)
    scene = await world.read(f"/scenes/{world.scenes[1]}")

    async def save():
        body = {"paragraphs": [*scene["paragraphs"], {"spans": [{"text": f"Line {next(serial)}."}]}]}
        path = f"/scenes/{scene['id']}/text"
        scene["version_id"] = (await world.call("PUT", path, 200, base_version_id=scene["version_id"], **body))[
            "version_id"
        ]

    await clock.time("save a scene", save, WRITE, TIMES)
    await clock.time("a turn after an edit", ask, WRITE)
    rewrite = partial(run, "/editorial/runs", operation="proofread", scene_id=scene["id"])
    await clock.time("proofread a scene", rewrite, 5 * WRITE)
    entity = await step("add an entity", "POST", "/entities", 1, name="Somebody New")
    await clock.time("dashboard after a new name", partial(world.read, "/dashboard"), 10 * READ)
    await step("add a fact", "POST", f"/entities/{entity['id']}/facts", text="Is tall")
    await clock.time("dashboard after a new fact", partial(world.read, "/dashboard"), READ)
    await clock.time("a turn after a new fact", ask, WRITE)
    await step("delete an entity", "DELETE", f"/entities/{entity['id']}", 1)
    await step("change the synopsis", "PATCH", "", synopsis="People meet.")
    await step("add a chapter", "POST", "/chapters", 1, title="New", position=0)
    first = (await world.read(""))["chapters"][0]["id"]
    await step("add a scene", "POST", "/scenes", 1, chapter_id=first, paragraphs=scene["paragraphs"])
    await step("move a chapter", "PATCH", f"/chapters/{first}", 1, position=2)
    await step("delete a chapter", "DELETE", f"/chapters/{first}", 1)
    spare = await step("start a conversation", "POST", "/conversations", 1)
    await Chat(author, chat.novel_id, spare["id"]).ask("Who is she?")
    await step("delete a conversation", "DELETE", f"/conversations/{spare['id']}", 1)
    await clock.time("extraction after an edit", world.extract, JOB)
    return ids | {"scene_id": scene["id"], "version_id": scene["version_id"]}


async def reads(clock, db, world, chat, ids):
    author, review = world.author, await world.latest()
    async with db.read(author.workspace_id) as tx:
        fact = await tx.first(select(facts).where(facts.c.quote.is_not(None), ~facts.c.evidence_lost))
    ids |= {
        "workspace_id": author.workspace_id,
        "novel_id": chat.novel_id,
        "conversation_id": chat.id,
        "chapter_id": world.chapters[1],
        "cut_id": (await world.read("/cuts"))["items"][0]["id"],
        "entity_id": (await world.read("/dashboard"))["shelves"][0]["leading"][0]["id"],
        "fact_id": fact.id,
        "result_id": (await world.read("/editorial/results"))["items"][0]["id"],
        "review_id": review["id"],
        "finding_id": review["findings"][0]["id"],
    }
    # The first search of many conversations reads them all, and leaves work in the background that later ones use.
    await clock.time("first search of conversations", partial(world.read, "/conversations", q="xylophone"), 20 * READ)
    await asyncio.sleep(0.1)
    await eventually(lambda: not search._being_sieved, 600)
    for template, methods in (await author.read("/openapi.json"))["paths"].items():
        if "get" not in methods or (name := methods["get"]["operationId"]) in NOT_TIMED:
            continue
        path = template.removeprefix("/api/v1").format_map(ids)
        target, times = (JOB, 1) if name in ("export_novel", "export_workspace") else (READ, TIMES)
        for query in QUERIES.get(name, [""]):
            await clock.time(f"{name} {query}".strip(), lambda: _done(author.get(f"{path}?{query}")), target, times)  # noqa: B023


async def deletions(clock, world, chat):
    author = world.author
    await clock.time("delete the long conversation", lambda: _done(author.delete(chat.path)), WRITE)
    await clock.time("delete the novel", lambda: _done(author.delete(world.path)), JOB)
    erase = partial(author.post, "/workspace/erase", json={"name": clock.size})
    await clock.time("erase the workspace", lambda: _done(erase()), JOB)
