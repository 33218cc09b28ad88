"""Every read in the OpenAPI document."""

import asyncio

from benchmarks.wide.clock import JOB, READ, TIMES
from roomy_core.db import select
from roomy_core.tables.world import facts
from roomy_gateway.chat import search
from tests.support.author import eventually

QUERIES = {
    "list_messages": ["latest=true"],
    "list_conversations": ["", "q=xylophone"],
    "list_runs": ["", "in_progress=true", "kind=review"],
    "search_novel": ["q=the+old+letter"],
    "find_text": ["text=letter&whole_word=true", "text=the"],
    "list_entities": ["", "q=ann&limit=8"],
    "export_novel": ["format=md", "format=docx"],
    "get_usage": ["period=day", "period=month", "period=month&by=workspace"],
}


async def reads(api, db, world):
    review = await world.latest()
    async with db.read(world.author.workspace_id) as tx:
        fact = await tx.first(select(facts).where(facts.c.quote.is_not(None), ~facts.c.evidence_lost))
    api.ids |= {
        "chapter_id": world.chapters[1],
        "cut_id": (await world.read("/cuts"))["items"][0]["id"],
        "entity_id": (await world.read("/dashboard"))["shelves"][0]["leading"][0]["id"],
        "fact_id": fact.id,
        "result_id": (await world.read("/editorial/results"))["items"][0]["id"],
        "review_id": review["id"],
        "finding_id": review["findings"][0]["id"],
    }
    # The first search of many conversations reads them all, and leaves work in the background that later ones use.
    await api.time("list_conversations", "first search", READ, query="q=xylophone")
    await asyncio.sleep(0.1)
    await eventually(lambda: not search._being_sieved, 600)
    for name, (method, _) in api.operations.items():
        if method == "get":
            target, times = (JOB, 1) if name in ("export_novel", "export_workspace") else (READ, TIMES)
            for query in QUERIES.get(name, [""]):
                await api.time(name, query, target, times, query=query)
