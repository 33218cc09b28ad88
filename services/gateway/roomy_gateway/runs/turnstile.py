import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from cachetools import TLRUCache

from roomy_core.errors import Throttled

_MOST_WAITING = 500
_REMEMBER_SECONDS = 0.25


@dataclass
class _Line:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    waiting: int = 0


class Turnstile:
    """Lets one request per workspace at a time go for the workspace's lock.

    Otherwise a workspace that floods would fill the connection pool with transactions waiting for each other.
    """

    def __init__(self) -> None:
        self._lines: WeakValueDictionary[str, _Line] = WeakValueDictionary()
        self._refusals: TLRUCache[str, Throttled] = TLRUCache(
            10_000, lambda _, __, now: now + _REMEMBER_SECONDS, time.monotonic
        )

    @asynccontextmanager
    async def passing(self, workspace_id: str, *, may_be_a_repeat: bool) -> AsyncIterator[None]:
        """A moment-old refusal is given again unchecked, unless the request may repeat one that was accepted."""
        line = self._lines.setdefault(workspace_id, _Line())
        if line.waiting >= _MOST_WAITING:
            raise Throttled("rate_limited", "This workspace is sending too many requests at once.", retry_after=1)
        line.waiting += 1
        try:
            async with line.lock:
                if not may_be_a_repeat and (refusal := self._refusals.get(workspace_id)):
                    raise Throttled(refusal.code, refusal.detail, **refusal.extra)
                try:
                    yield
                except Throttled as error:
                    # Not `too_many_runs`, which stops being true the moment that a run ends.
                    if error.code == "rate_limited":
                        self._refusals[workspace_id] = Throttled(error.code, error.detail, **error.extra)
                    raise
        finally:
            line.waiting -= 1
