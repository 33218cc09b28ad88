"""What every gateway does once an hour. No request depends on it having been done."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

from roomy_core.db import Database
from roomy_core.errors import Unavailable
from roomy_core.tasks import meanwhile
from roomy_gateway.accounts.expiry import sweep
from roomy_gateway.operator.tallies import store_tallies

_EVERY_SECONDS = 3600
_RECOUNT_EVERY = 6

log = logging.getLogger(__name__)


@asynccontextmanager
async def doing_chores(db: Database) -> AsyncIterator[None]:
    async def repeat() -> None:
        for turn in count():
            try:
                await sweep(db)
                await store_tallies(db, recount=turn % _RECOUNT_EVERY == 0)
            except Unavailable:
                log.warning("The hourly chores were skipped, because the database is not answering")
            except Exception:
                log.exception("The hourly chores failed")
            await asyncio.sleep(_EVERY_SECONDS)

    async with meanwhile(repeat()):
        yield
