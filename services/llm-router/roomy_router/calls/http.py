"""Connections to providers, whose replies can be read at the router's own pace."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any

import aiohttp
import httpx
from httpx_aiohttp import AiohttpTransport

from roomy_core.proxies import proxy_for
from roomy_router.calls.ticker import Ticker
from roomy_router.routes.providers import Provider
from roomy_router.wire import WIRES
from roomy_router.wire.failures import Failure, from_response

_LOST = (httpx.TransportError, aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError)
_HUNG_UP = (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError, ConnectionResetError)
_LARGEST_ERROR = 64 << 10


class Body:
    def __init__(self, response: httpx.Response) -> None:
        # httpx has no way to leave a socket unread, which is what saves a wake-up for every token.
        stream: Any = response.stream
        self._response: aiohttp.ClientResponse = stream._aiohttp_response

    async def read(self) -> bytes:
        """All that has arrived; empty at the end."""
        try:
            return await self._response.content.readany()
        except (*_LOST, RuntimeError):
            raise Failure("stream_broken") from None

    async def whole(self, limit: int) -> bytes:
        data = b""
        while len(data) < limit and (chunk := await self.read()):
            data += chunk
        return data

    def rest(self, ticker: Ticker) -> None:
        """Let the kernel collect the reply until the next tick, for which the next `read` waits."""
        connection = self._response.connection
        # A reply that has ended has given its connection back to the pool.
        if connection and (transport := connection.transport):
            transport.pause_reading()
            ticker.resume_later(transport)


class Http:
    def __init__(self) -> None:
        self._transports: dict[tuple[bool, str | None], AiohttpTransport] = {}

    @asynccontextmanager
    async def open(self, provider: Provider, path: str, **content: Any) -> AsyncIterator[Body]:
        """POST `content`, or GET if there is none. Leaving early closes the connection, which stops the model."""
        key = provider.api_key.get_secret_value() if provider.api_key else None
        headers = WIRES[provider.kind].headers(key) | {"user-agent": "roomy", "accept-encoding": "identity"}
        if "content" in content:
            headers["content-type"] = "application/json"
        request = httpx.Request(
            "POST" if content else "GET", _url(provider.base_url + path), headers=headers, **content
        )
        request.read()
        request.extensions["timeout"] = {"connect": 5}
        try:
            response = await _send(self._transport(provider.base_url), request)
        except _LOST as error:
            untrusted = isinstance(error.__cause__, aiohttp.ClientConnectorCertificateError)
            raise Failure("untrusted_certificate" if untrusted else "provider_unreachable") from None
        try:
            body = Body(response)
            if response.status_code != 200:
                text = (await body.whole(_LARGEST_ERROR)).decode(errors="replace")
                raise from_response(response.status_code, response.headers, text)
            yield body
        finally:
            await response.aclose()

    def _transport(self, base_url: str) -> AiohttpTransport:
        secure, proxy = way = base_url.startswith("https"), proxy_for(base_url)
        if way not in self._transports:
            self._transports[way] = AiohttpTransport(
                # Loading the certificates is slow, and plain HTTP has no use for them.
                verify=secure,
                # Slots are the limit.
                limits=httpx.Limits(max_connections=None, keepalive_expiry=50),
                proxy=httpx.Proxy(proxy) if proxy else None,
            )
        return self._transports[way]

    async def close(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()


async def _send(transport: AiohttpTransport, request: httpx.Request) -> httpx.Response:
    """Without a client, which would add only cookies and redirects, and a key must not follow a redirect."""
    try:
        return await transport.handle_async_request(request)
    except _LOST as error:
        # llama.cpp closes a kept connection just after its reply, so the very next call can find it dead.
        cause = (error.__cause__ if isinstance(error, httpx.TransportError) else None) or error
        if not isinstance(cause, _HUNG_UP) or isinstance(cause, aiohttp.ClientConnectorError):
            raise
    return await transport.handle_async_request(request)


@lru_cache(maxsize=256)
def _url(text: str) -> httpx.URL:
    return httpx.URL(text)
