import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from roomy_core.errors import Unavailable

T = TypeVar("T")

_PAUSES = (0.1, 0.5, 1, 1, 2, 2, 4, 4)


async def patiently(transaction: Callable[[], Awaitable[T]]) -> T:
    """Repeat a transaction while the database restarts. It must be safe to repeat after a commit that went unseen."""
    for pause in _PAUSES:
        with suppress(Unavailable):
            return await transaction()
        await asyncio.sleep(pause)
    return await transaction()
