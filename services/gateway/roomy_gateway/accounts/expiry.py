"""Clears away expired sessions, tokens and invitations. They stop working on time whether or not this has run."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from roomy_core.db import Database, delete, select
from roomy_core.errors import Unavailable
from roomy_core.tables.accounts import callers, credentials, invitation_links, invitations
from roomy_core.tables.schema import now

SWEEP_SECONDS = 3600

log = logging.getLogger(__name__)


async def sweep(db: Database) -> None:
    for view, table in ((callers, credentials), (invitation_links, invitations)):
        for row in await db.peek(select(view, view.c.workspace_id).where(view.c.expires_at < now()).distinct()):
            async with db.write(row.workspace_id) as tx:
                await tx.run(delete(table).where(table.c.expires_at < now()))


@asynccontextmanager
async def sweeping(db: Database) -> AsyncIterator[None]:
    async def repeat() -> None:
        while True:
            try:
                await sweep(db)
            except Unavailable:
                log.warning("Expired sessions were not cleared, because the database is not answering")
            await asyncio.sleep(SWEEP_SECONDS)

    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
