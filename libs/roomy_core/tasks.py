"""Tasks that never outlive whoever started them."""

import asyncio
from collections.abc import AsyncIterator, Collection, Coroutine
from contextlib import asynccontextmanager
from typing import Any


async def finish(tasks: Collection[asyncio.Future[Any]], seconds: float = 0) -> None:
    """Give the tasks some time, then cancel the rest and wait for them."""
    if tasks and seconds:
        await asyncio.wait(tasks, timeout=seconds)
    remaining = list(tasks)
    for task in remaining:
        task.cancel()
    await asyncio.gather(*remaining, return_exceptions=True)


@asynccontextmanager
async def meanwhile(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Does the work in the background until the block ends."""
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        await finish({task})
