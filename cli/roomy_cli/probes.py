"""A service's private port: /healthz, /readyz and /metrics.

It answers from the event loop and not from a thread, so that a stuck loop fails its liveness probe.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from http import HTTPStatus

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, disable_created_metrics, generate_latest

_REQUEST_SECONDS = 10


class Probes:
    port: int
    ready = False

    @asynccontextmanager
    async def listening(self, host: str, port: int) -> AsyncIterator[None]:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        with closing(await asyncio.start_server(self._serve, host, port)) as server:
            self.port = server.sockets[0].getsockname()[1]
            yield

    def _answer(self, path: bytes) -> tuple[HTTPStatus, bytes]:
        match path:
            case b"/metrics":
                return HTTPStatus.OK, generate_latest()
            case b"/readyz" if not self.ready:
                return HTTPStatus.SERVICE_UNAVAILABLE, b"starting or draining\n"
            case b"/healthz" | b"/readyz":
                return HTTPStatus.OK, b"ok\n"
        return HTTPStatus.NOT_FOUND, b"/healthz, /readyz or /metrics\n"

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError):
            async with asyncio.timeout(_REQUEST_SECONDS):
                method, target, _ = (await reader.readuntil(b"\r\n\r\n")).split(b" ", 2)
                status, body = self._answer(target.partition(b"?")[0])
                head = (
                    f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Type: {CONTENT_TYPE_PLAIN_0_0_4}\r\n"
                    f"Content-Length: {len(body)}\r\nConnection: close\r\n\r\n"
                )
                writer.write(head.encode() + (b"" if method == b"HEAD" else body))
                await writer.drain()
