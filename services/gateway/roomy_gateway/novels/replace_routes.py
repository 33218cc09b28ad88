"""Find and replace, across a novel's official text."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import chain
from typing import Annotated

import sqlalchemy as sa
from fastapi import APIRouter, Query
from pydantic import Field, StringConstraints

from roomy_core import world
from roomy_core.db import Row, Tx, select, update
from roomy_core.errors import Conflict
from roomy_core.tables.manuscript import scenes
from roomy_core.tables.world import facts
from roomy_gateway.deps import Caller
from roomy_gateway.novels import books, queries, versions
from roomy_gateway.novels.create import run_in_batches
from roomy_gateway.novels.layout import Layout
from roomy_gateway.novels.offload import Job
from roomy_gateway.novels.replacing import Order, Rewritten, Sought
from roomy_gateway.novels.tasks import replace_in_book
from roomy_gateway.shapes import Body, Limit, Reply

router = APIRouter(prefix="/novels/{novel_id}")

Line = Annotated[str, StringConstraints(max_length=200, pattern=r"^[^\r\n]*$")]
Wanted = Annotated[str, StringConstraints(min_length=1, max_length=200, pattern=r"^[^\r\n]*$")]

_CONTEXT = 40
_TEXTS = select(scenes, *scenes.c["id", "chapter_id", "version_id", "text"])
_OFFICIAL = select(scenes, scenes.c.id, scenes.c.version_id).where(scenes.c.novel_id == sa.bindparam("novel"))
_QUOTES = select(facts, facts.c.id, facts.c.scene_id, facts.c.quote).where(
    facts.c.novel_id == sa.bindparam("novel"), facts.c.quote.is_not(None), ~facts.c.evidence_lost
)
_SET_FACT = update(facts).where(facts.c.id == sa.bindparam("fact"))


class TextMatch(Reply):
    chapter_id: str
    scene_id: str
    version_id: str
    start: int
    end: int
    before: str
    text: str
    after: str


class TextMatches(Reply):
    revision: int
    total: int
    items: list[TextMatch]


class SkippedMatch(Body):
    scene_id: str
    start: int


class Replacement(Body):
    text: Wanted
    replacement: Line
    match_case: bool = False
    whole_word: bool = False
    revision: Annotated[int, Field(description="That of the matches which the author saw.")]
    skip: Annotated[list[SkippedMatch], Field(max_length=10_000, default_factory=list)]


class Replaced(Reply):
    revision: int
    replaced: int
    scenes: int
    flagged_fact_ids: list[str]


@router.get("/matches")
async def find_text(
    caller: Caller,
    novel_id: str,
    text: Annotated[Wanted, Query()],
    match_case: bool = False,
    whole_word: bool = False,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Limit = 100,
) -> TextMatches:
    """Where this literal text stands in the scenes, in reading order. Straight and curly apostrophes are alike."""
    sought = Sought(text, match_case, whole_word)
    async with caller.read() as tx:
        found = TextMatches(revision=await queries.require_novel(tx, novel_id), total=0, items=[])
        async for batch in books.read_in_batches(tx, novel_id, _TEXTS):
            rows = [scene for _, texts in batch for scene in texts]
            await asyncio.to_thread(_gather, found, sought, rows, range(offset, offset + limit))
    return found


def _gather(found: TextMatches, sought: Sought, rows: Sequence[Row], page: range) -> None:
    total = found.total
    for scene in rows:
        for start in sought.starts(scene.text):
            if total in page:
                found.items.append(_match(scene, start, start + len(sought.text)))
            total += 1
    found.total = total


def _match(scene: Row, start: int, end: int) -> TextMatch:
    before, after = scene.text[max(0, start - _CONTEXT) : start], scene.text[end : end + _CONTEXT]
    return TextMatch(
        chapter_id=scene.chapter_id,
        scene_id=scene.id,
        version_id=scene.version_id,
        start=start,
        end=end,
        before=before.rpartition("\n")[2] if len(before) < _CONTEXT or "\n" in before else before.split(" ", 1)[-1],
        text=scene.text[start:end],
        after=after.partition("\n")[0] if len(after) < _CONTEXT or "\n" in after else after.rsplit(" ", 1)[0],
    )


@router.post("/replacements")
async def replace_text(caller: Caller, novel_id: str, asked: Replacement) -> Replaced:
    """Replaces every match but those in `skip`, or none. 409 `novel_changed` if `revision` is out of date."""
    sought = Sought(asked.text, asked.match_case, asked.whole_word)
    with closing(Job(replace_in_book)) as job:
        async with caller.read() as tx:
            _check(await queries.require_novel(tx, novel_id), asked)
            quotes = defaultdict[str, set[str]](set)
            for _, scene_id, quote in await tx.all(_QUOTES, novel=novel_id):
                quotes[scene_id].add(quote)
            job.put(Order(sought, asked.replacement, {(each.scene_id, each.start) for each in asked.skip}, quotes))
            await books.put_chapters(job, tx, novel_id)
        results = await books.run(job)
        if (first := next(results, None)) is None:
            return Replaced(revision=asked.revision, replaced=0, scenes=0, flagged_fact_ids=[])
        async with caller.write() as tx:
            layout = await Layout.open(tx, novel_id)
            _check(layout.revision - 1, asked)
            return await _store(layout, chain([first], results))


def _check(revision: int, asked: Replacement) -> None:
    if revision != asked.revision:
        raise Conflict("novel_changed", "The novel has changed since these matches were found. Look at them again.")


async def _store(layout: Layout, rewritten: Iterable[Rewritten]) -> Replaced:
    replaced, respelled = 0, dict[str, dict[str, str]]()
    official = {row.id: row.version_id for row in await layout.tx.all(_OFFICIAL, novel=layout.novel_id)}
    for scene in rewritten:
        await layout.rewrite(scene.scene_id, scene.text)
        replaced += scene.replaced
        respelled[scene.scene_id] = scene.quotes
    await versions.keep_autosaves(layout.tx, [official[scene_id] for scene_id in respelled])
    await _respell(layout.tx, layout.novel_id, respelled)
    flagged = await layout.save()
    return Replaced(revision=layout.revision, replaced=replaced, scenes=len(respelled), flagged_fact_ids=flagged)


async def _respell(tx: Tx, novel_id: str, respelled: dict[str, dict[str, str]]) -> None:
    changes = [
        {"fact": fact_id, "quote": new}
        for fact_id, scene_id, quote in await tx.all(_QUOTES, novel=novel_id)
        if (new := respelled.get(scene_id, {}).get(quote))
    ]
    if changes:
        await world.touch(tx, novel_id)
        await run_in_batches(tx, _SET_FACT, changes)
