import asyncio
from collections.abc import AsyncIterator

from roomy_core.events import Event, encode
from roomy_core.proto.orchestrator_pb2 import Events


class EventLog:
    """One attempt's events, kept in its owner's memory and encoded once however many watch."""

    def __init__(self, attempt: int) -> None:
        self._attempt = attempt
        self._events: list[bytes] = []
        self._grown = asyncio.Event()
        self._closed = self._final = False

    def add(self, *events: Event) -> None:
        for event in events:
            self._events.append(encode(self._attempt, len(self._events) + 1, event))
        self._wake()

    def close(self, *final: Event) -> None:
        """With no final event, watchers go back to the run's row to learn what became of it."""
        if not self._closed:
            self._closed, self._final = True, bool(final)
            self.add(*final)

    async def follow(self, last_event_id: str) -> AsyncIterator[Events]:
        attempt, _, sequence = last_event_id.partition(":")
        seen = int(sequence) if attempt == str(self._attempt) and sequence.isdecimal() else 0
        if seen > len(self._events):
            seen = 0
        while True:
            if seen < len(self._events):
                sse, seen = b"".join(self._events[seen:]), len(self._events)
                yield Events(sse=sse, last_event_id=f"{self._attempt}:{seen}", final=self._final)
            elif self._closed:
                return
            else:
                await self._grown.wait()

    def _wake(self) -> None:
        self._grown.set()
        self._grown.clear()
