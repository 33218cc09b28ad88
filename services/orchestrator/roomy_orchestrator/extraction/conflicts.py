"""Asking which of this run's proposals contradict the canon. An entity with no canon costs no call."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from roomy_core.db import Row, select
from roomy_core.jobs import JobRequest
from roomy_core.tables.world import entities, facts
from roomy_orchestrator.context.markup import shortened
from roomy_orchestrator.runs import Run, gather
from roomy_orchestrator.whole_book.stages import planned
from roomy_orchestrator.whole_book.tasks import Task, grouped

# Every group of proposals meets every group of canon, so an entity with very much of both is compared in part.
_MOST_CANON_GROUPS = 4


async def find_conflicts(run: Run, task: Task) -> dict[str, str]:
    """For each proposal that contradicts one, the canon fact's id."""
    asked = await planned(run, "conflicts", task, lambda: _plan(run, task))
    found = {}
    for (new, canon), result in zip(asked, await gather(run, "conflicts", "book"), strict=True):
        for pair in () if result.error else orjson.loads(result.text)["conflicts"]:
            if 1 <= pair["new"] <= len(new) and 1 <= pair["canon"] <= len(canon):
                found[new[int(pair["new"]) - 1]] = canon[int(pair["canon"]) - 1]
    return found


async def _plan(run: Run, task: Task) -> tuple[list[Any], list[JobRequest]]:
    proposed = facts.c.status.in_(["pending", "unsupported"]) & (facts.c.id > run.id)
    concerned = select(facts, facts.c.entity_id).where(facts.c.novel_id == run.novel_id, proposed)
    async with run.read() as tx:
        rows = await tx.all(
            select(facts, *facts.c["id", "entity_id", "text", "status", "supersedes_id"])
            .where(facts.c.entity_id.in_(concerned), proposed | (facts.c.status == "canon") & ~facts.c.planned)
            .order_by(facts.c.id)
        )
        named = await tx.all(select(entities, entities.c.id, entities.c.name).where(entities.c.id.in_(concerned)))
    replaced = {row.supersedes_id for row in rows if row.status == "canon"}
    new, canon = defaultdict[str, list[Row]](list), defaultdict[str, list[Row]](list)
    for row in rows:
        if row.id not in replaced:
            (canon if row.status == "canon" else new)[row.entity_id].append(row)
    asked, requests = [], []
    room = task.room // 2 - 20
    for entity in named:
        for canon_ids, canon_text in list(_numbered(canon[entity.id], room))[-_MOST_CANON_GROUPS:]:
            for new_ids, new_text in _numbered(new[entity.id], room):
                asked.append([new_ids, canon_ids])
                requests.append(task.request(entity=shortened(entity.name, 20), canon=canon_text, new=new_text))
    return asked, requests


def _numbered(rows: Sequence[Row], tokens: int) -> Iterator[tuple[list[str], str]]:
    ids = (row.id for row in rows)
    for group in grouped((shortened(" ".join(row.text.split()), min(100, tokens - 3)) for row in rows), tokens):
        yield [next(ids) for _ in group], "\n".join(f"{number}. {line}" for number, line in enumerate(group, 1))
