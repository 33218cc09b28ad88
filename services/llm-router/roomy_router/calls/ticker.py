"""Timers that streams share, so that the process wakes a few times per window however many streams it has."""

import asyncio
from contextlib import suppress

# With one tick per window, a new call's first text could wait behind every other stream's work.
_TICKS_PER_WINDOW = 3


class Ticker:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._grain = seconds / _TICKS_PER_WINDOW
        self._paused: dict[int, list[asyncio.Transport]] = {}

    def resume_later(self, transport: asyncio.Transport) -> None:
        """A window from now, to the nearest tick."""
        loop = asyncio.get_running_loop()
        tick = round(loop.time() / self._grain) + _TICKS_PER_WINDOW
        if tick not in self._paused:
            self._paused[tick] = []
            loop.call_at(tick * self._grain, self._resume, tick)
        self._paused[tick].append(transport)

    def _resume(self, tick: int) -> None:
        for transport in self._paused.pop(tick):
            # One that has been closed meanwhile may raise, and must not leave the others paused.
            with suppress(Exception):
                transport.resume_reading()
