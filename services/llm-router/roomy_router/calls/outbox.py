"""The frames of one call. A message costs far more than its content, so whatever can share a frame does."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from roomy_core.proto.router_pb2 import Attempt, GenerateFrame, Result, Waiting


class Outbox:
    def __init__(self, write: Callable[[GenerateFrame], Awaitable[None]], window: float) -> None:
        self._write = write
        self._window = window
        self._frame = GenerateFrame()
        self._one_writer = asyncio.Lock()
        self._timer: asyncio.TimerHandle | None = None
        self._flushing: set[asyncio.Task[None]] = set()
        self.has_shown = False
        """Once true, no other model may answer."""

    @classmethod
    def unread(cls) -> "Outbox":
        """For a call that nobody watches."""
        return cls(lambda _: asyncio.sleep(0), 0)

    def note_attempt(self, attempt: Attempt) -> None:
        self._frame.attempts.append(attempt)
        self._flush_soon()

    def note_waiting(self, reason: str, done: int = 0, total: int = 0) -> None:
        self._frame.waiting.CopyFrom(Waiting(reason=reason, done=done, total=total))
        self._flush_soon()

    async def send(self, text: str = "", result: Result | None = None) -> None:
        """Sends the notes too."""
        async with self._one_writer:
            if self._timer:
                self._timer.cancel()
            elif not text and result is None:
                return
            frame, self._frame, self._timer = self._frame, GenerateFrame(), None
            if text:
                frame.text, self.has_shown = text, True
            if result is not None:
                frame.result.CopyFrom(result)
            await self._write(frame)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        for task in self._flushing:
            task.cancel()

    def _flush_soon(self) -> None:
        self._timer = self._timer or asyncio.get_running_loop().call_later(self._window, self._start_flush)

    def _start_flush(self) -> None:
        self._flushing.add(task := asyncio.create_task(self._flush()))
        task.add_done_callback(self._flushing.discard)

    async def _flush(self) -> None:
        # If the caller has gone, the call itself is being cancelled.
        with suppress(Exception):
            await self.send()
