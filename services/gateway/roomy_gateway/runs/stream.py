"""A run's server-sent events: relayed from its owner while it runs, rebuilt from its rows once it has ended."""

import asyncio
from contextlib import suppress

from sqlalchemy import bindparam
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from roomy_core import events
from roomy_core.db import Row, select
from roomy_core.errors import NotFound, Unavailable
from roomy_core.proto.orchestrator_pb2 import RunRef, WatchRequest
from roomy_core.tables.runs import runs
from roomy_core.tasks import finish
from roomy_gateway.deps import Principal
from roomy_gateway.runs.queries import DESCRIBED, snapshot

_SILENCE_SECONDS = 2
_PAUSES_WITHOUT_AN_OWNER = (0, 0.02, 0.05, 0.1, 0.2, 0.4)
_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (b"x-accel-buffering", b"no"),
]
_RUN = select(runs, *DESCRIBED, runs.c.owner).where(runs.c.id == bindparam("run"))


async def open_stream(caller: Principal, run_id: str, last_event_id: str) -> Response:
    stream = EventStream(caller, run_id, last_event_id)
    await stream.reread()
    if stream.run is None:
        raise NotFound.of("run")
    # A 204 is what stops a browser's EventSource from reconnecting for ever.
    return Response(status_code=204) if stream.ending == b"" else stream


class EventStream(Response):
    """Plain asyncio, because AnyIO's cancellation would also interrupt the database's clean-up."""

    media_type = "text/event-stream"

    def __init__(self, caller: Principal, run_id: str, last_event_id: str) -> None:
        self.background = None
        self.run: Row | None = None
        self.ending: bytes | None = None
        self._caller = caller
        self._run_id = run_id
        self._last_event_id = last_event_id
        self._finished = False

    async def reread(self) -> None:
        async with self._caller.read() as tx:
            self.run = await tx.first(_RUN, run=self._run_id)
            if self.run is None:
                gone = NotFound.of("run")
                self.ending = events.encode(0, 1, events.failed(gone.code, gone.detail))
            elif self.run.status not in ("queued", "running"):
                told = await snapshot(tx, self.run)
                # Numbered as one attempt more, so that no live event shares an id with it.
                attempt = self.run.attempt + 1
                seen_whole = self._last_event_id == f"{attempt}:{len(told)}"
                numbered = (events.encode(attempt, number, event) for number, event in enumerate(told, 1))
                self.ending = b"" if seen_whole else b"".join(numbered)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._send = send
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        if self.ending is None:
            await self._follow(receive)
        await send({"type": "http.response.body", "body": self.ending or b""})

    async def _follow(self, receive: Receive) -> None:
        """Until the final event, an ending, or a reason to stop: the client has left, or this gateway is draining."""
        closed = self._caller.gateway.orchestrators.closed
        reasons = [asyncio.create_task(_disconnected(receive)), asyncio.create_task(closed.wait())]
        misses = 0
        try:
            while self.ending is None:
                before = self._last_event_id
                if self.run and self.run.owner:
                    await self._relay_while_owned(self.run, reasons)
                if self._finished or closed.is_set():
                    return
                misses = 0 if self._last_event_id != before else misses + 1
                pause = _PAUSES_WITHOUT_AN_OWNER[min(misses, len(_PAUSES_WITHOUT_AN_OWNER) - 1)]
                if (await asyncio.wait(reasons, timeout=pause, return_when=asyncio.FIRST_COMPLETED))[0]:
                    return
                if misses % 10 == 9:
                    await self._write(b": waiting\n\n")
                with suppress(Unavailable):
                    await self.reread()
        finally:
            for reason in reasons:
                reason.cancel()

    async def _relay_while_owned(self, run: Row, reasons: list[asyncio.Task[object]]) -> None:
        relay = asyncio.create_task(self._relay(run.owner))
        try:
            while True:
                before = self._last_event_id
                waits = [relay, *reasons]
                if (await asyncio.wait(waits, timeout=_SILENCE_SECONDS, return_when=asyncio.FIRST_COMPLETED))[0]:
                    return
                if self._last_event_id == before:
                    # A paused owner keeps its connection open, so only the row can tell that the run has moved.
                    await self._write(b": working\n\n")
                    with suppress(Unavailable):
                        await self.reread()
                    if self.ending is not None or self.run is None or self.run.attempt != run.attempt:
                        return
        finally:
            if not relay.done():
                await finish({relay})
            if self._finished:
                self.ending = None

    async def _relay(self, address: str) -> None:
        run = RunRef(workspace_id=self._caller.workspace_id, run_id=self._run_id)
        with self._caller.gateway.orchestrators.owner(address) as (peer, stub):
            call = stub.Watch(WatchRequest(run=run, last_event_id=self._last_event_id), metadata=peer.metadata())
            try:
                with suppress(NotFound, Unavailable), peer.errors():
                    async for batch in call:
                        self._last_event_id, self._finished = batch.last_event_id, batch.final
                        await self._write(batch.sse)
            finally:
                call.cancel()

    async def _write(self, body: bytes) -> None:
        await self._send({"type": "http.response.body", "body": body, "more_body": True})


async def _disconnected(receive: Receive) -> object:
    while (await receive())["type"] != "http.disconnect":
        pass
    return None
