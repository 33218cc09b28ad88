import asyncio
from contextlib import suppress


class Ticker:
    """One timer for all streams, so that the process wakes once per window and does their work in a batch."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._paused: list[asyncio.Transport] = []

    def resume_later(self, transport: asyncio.Transport) -> None:
        if not self._paused:
            asyncio.get_running_loop().call_later(self.seconds, self._resume)
        self._paused.append(transport)

    def _resume(self) -> None:
        paused, self._paused = self._paused, []
        for transport in paused:
            # One that has been closed meanwhile may raise, and must not leave the others paused.
            with suppress(Exception):
                transport.resume_reading()
