"""Timers that streams share, so that the process wakes a few times per window however many streams it has."""

import asyncio

# With one tick per window, a new call's first text could wait behind every other stream's work.
_TICKS_PER_WINDOW = 3


class Ticker:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._grain = seconds / _TICKS_PER_WINDOW
        self._waiting: dict[int, list[asyncio.Future[None]]] = {}

    def next(self) -> asyncio.Future[None]:
        """Done a window from now, to the nearest tick."""
        loop = asyncio.get_running_loop()
        tick = round(loop.time() / self._grain) + _TICKS_PER_WINDOW
        if tick not in self._waiting:
            self._waiting[tick] = []
            loop.call_at(tick * self._grain, self._wake, tick)
        self._waiting[tick].append(future := loop.create_future())
        return future

    def _wake(self, tick: int) -> None:
        for future in self._waiting.pop(tick):
            if not future.done():
                future.set_result(None)
