"""Bytes to JSON events, the same however the bytes are split.

SSE libraries will not do: they drop the bare JSON in which some providers send an error or a whole reply.
"""

import json
from codecs import BOM_UTF8
from contextlib import suppress

import orjson

from roomy_router.wire.base import Json
from roomy_router.wire.failures import Failure

_LARGEST_EVENT = 8 << 20
_IGNORED = (b":", b"event:", b"id:", b"retry:")
DONE: Json = {}


class Events:
    def __init__(self) -> None:
        self._rest = b""
        self._after_return = False
        self._data = b""
        self._bare = bytearray()

    def feed(self, chunk: bytes) -> list[Json]:
        """The events that `chunk` completes. `DONE` stands for OpenAI's end marker."""
        if self._after_return:
            chunk = chunk.removeprefix(b"\n")
        chunk = self._rest + chunk
        # Unlike text, bytes split only at CR and LF, so U+2028 and its kin pass.
        lines = chunk.splitlines()
        self._after_return = chunk.endswith(b"\r")
        self._rest = lines.pop() if lines and not chunk.endswith((b"\n", b"\r")) else b""
        events = []
        for line in lines:
            if not line:
                if self._data:
                    events += _parse(self._data)
                    self._data = b""
            elif line.startswith(b"data:") or (line := line.removeprefix(BOM_UTF8)).startswith(b"data:"):
                self._data += line[5:]
            elif not line.startswith(_IGNORED):
                self._bare += line
                if line.startswith((b"{", b"}")) and line.endswith(b"}"):
                    events += self._take_bare()
        if len(self._rest) + len(self._data) + len(self._bare) > _LARGEST_EVENT:
            raise Failure("provider_error")
        return events

    def close(self) -> list[Json]:
        """What the end of the stream completes."""
        return self.feed(b"\n") + self.feed(b"\n\n") + self._take_bare()

    def _take_bare(self) -> list[Json]:
        with suppress(Failure):
            events = _parse(bytes(self._bare))
            self._bare.clear()
            return events
        return []


def _parse(data: bytes) -> list[Json]:
    try:
        event = orjson.loads(data)
    except ValueError:
        if data.strip() in (b"[DONE]", b""):
            return [DONE] if data.strip() else []
        try:
            # Only this parser takes half of a surrogate pair, whose other half may be in the next event.
            event = json.loads(data)
        except (ValueError, RecursionError):
            # Skipping it could lose words from the middle of an answer.
            raise Failure("stream_broken") from None
    return [event] if isinstance(event, dict) else []
