"""Following a run's events to its end, across dropped connections."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from roomy_cli.client import Api
from roomy_core.errors import Unavailable

Event = dict[str, Any]
T = TypeVar("T")

# Long enough for a restart or a rollout.
PATIENCE_SECONDS = 60


class Patience:
    """Pauses between tries, and gives up once they have all failed for too long."""

    def __init__(self) -> None:
        self._pause, self._since = 0.05, time.monotonic()

    def wait(self, error: Unavailable) -> None:
        if time.monotonic() - self._since > PATIENCE_SECONDS:
            raise error
        time.sleep(self._pause)
        self._pause = min(self._pause * 2, 2)


def persistently(request: Callable[[], T]) -> T:
    """For a request that is safe to repeat."""
    patience = Patience()
    while True:
        try:
            return request()
        except Unavailable as error:
            patience.wait(error)


def watch(api: Api, run_id: str, on_drop: Callable[[], None]) -> Iterator[Event]:
    """Each event once. The last is RUN_FINISHED or RUN_ERROR."""
    headers: dict[str, str] = {}
    patience = None
    while True:
        try:
            with api.stream("GET", f"/runs/{run_id}/events", headers=headers) as response:
                for fields in server_sent(response.iter_bytes()):
                    patience = None
                    if "id" in fields:
                        headers["Last-Event-ID"] = fields["id"]
                    if "data" in fields:
                        yield (event := json.loads(fields["data"]))
                        if event["type"] in ("RUN_FINISHED", "RUN_ERROR"):
                            return
            raise Unavailable("stream_ended", "Roomy keeps closing the stream before the answer's end.")
        except Unavailable as error:
            if patience is None:
                on_drop()
                patience = Patience()
            patience.wait(error)


def server_sent(chunks: Iterable[bytes]) -> Iterator[dict[str, str]]:
    """The fields of each whole event. Split as bytes, because httpx also ends a line at U+2028 in the data."""
    pending = b""
    for chunk in chunks:
        *events, pending = (pending + chunk).split(b"\n\n")
        for event in events:
            lines = (line.partition(":") for line in event.decode().split("\n"))
            yield {name: value.removeprefix(" ") for name, _, value in lines}
