"""The metrics that every hosted process has: its release, its event loop and its database pool."""

import asyncio
import logging
import time
from importlib.metadata import version
from typing import cast

import sqlalchemy as sa
from prometheus_client import Gauge, Histogram

from roomy_core.db import Database

log = logging.getLogger(__name__)

_LAG_SECONDS = 0.5
_DATABASE_SECONDS = 5

_RELEASE = Gauge("roomy_build_info", "Always 1", ["version"])
_LAG = Histogram(
    "roomy_event_loop_lag_seconds",
    "How late a timer fires, sampled twice a second",
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5),
)
_DATABASE_UP = Gauge("roomy_database_up", "1 if the last check got a connection from the pool, and an answer")
_POOL_SIZE = Gauge("roomy_database_pool_size", "Connections that this process may open")
_POOL_BUSY = Gauge("roomy_database_pool_busy", "Connections in use")


async def watch_process() -> None:
    _RELEASE.labels(version("roomy-chat")).set(1)
    while True:
        due = time.monotonic() + _LAG_SECONDS
        await asyncio.sleep(_LAG_SECONDS)
        _LAG.observe(max(0, time.monotonic() - due))


async def watch_database(db: Database) -> None:
    pool = cast(sa.QueuePool, db.engine.pool)
    _POOL_SIZE.set(pool.size())
    _POOL_BUSY.set_function(pool.checkedout)
    up = True
    while True:
        _DATABASE_UP.set(up)
        await asyncio.sleep(_DATABASE_SECONDS)
        try:
            async with asyncio.timeout(_DATABASE_SECONDS):
                await db.peek(sa.text("SELECT 1"))
        except Exception:
            log.warning("the database is not answering, or this process's pool is full")
            up = False
        else:
            if not up:
                log.info("the database answers again")
            up = True
