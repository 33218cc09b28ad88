"""Deletes old call records, the only telemetry that Roomy stores itself."""

import asyncio
import logging
from datetime import datetime, timedelta

from roomy_core.db import Database, delete, select
from roomy_core.tables.calls import all_llm_calls, llm_calls
from roomy_core.tables.schema import now

log = logging.getLogger(__name__)

_EVERY_SECONDS = 3600
# Small transactions, so that a first pass over years of records holds no lock for long.
_BATCH = 2000


async def prune_calls(db: Database, before: datetime) -> int:
    """Returns how many went. Replicas may run it at once: each skips what another has locked."""
    owners = select(all_llm_calls, all_llm_calls.c.workspace_id).where(all_llm_calls.c.started_at < before).distinct()
    old = select(llm_calls, llm_calls.c.id).where(llm_calls.c.started_at < before).limit(_BATCH)
    batch = delete(llm_calls).where(llm_calls.c.id.in_(old.with_for_update(skip_locked=True).correlate(None)))
    total = 0
    for owner in await db.peek(owners):
        deleted = _BATCH
        while deleted >= _BATCH:
            async with db.write(owner.workspace_id) as tx:
                deleted = await tx.run(batch)
            total += deleted
    return total


async def keep_calls_for(db: Database, days: int) -> None:
    while True:
        try:
            if deleted := await prune_calls(db, now() - timedelta(days=days)):
                log.info("deleted %d call records older than %d days", deleted, days)
        except Exception:
            log.exception("old call records were not deleted")
        await asyncio.sleep(_EVERY_SECONDS)
