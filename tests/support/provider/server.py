import asyncio
import inspect
import json
from functools import partial

import tomli_w
from aiohttp import web

from tests.support.provider.formats import Anthropic, Gemini, OpenAI
from tests.support.provider.script import Reply, Request, default_script


class ScriptedProvider:
    """`script(request)` may be async, and gives a `Reply`, its text, or a dict to send as JSON."""

    def __init__(self, tls=None):
        self._tls = tls
        self._open = set()
        self.reset()

    def reset(self):
        """Also drops replies that an earlier test left waiting."""
        self.hang_up()
        self._open = set()
        self.script, self.requests, self.peak = default_script, [], 0
        self.models = ["scripted"]

    def hang_up(self):
        for connection in self._open:
            connection.abort()

    async def __aenter__(self):
        app = web.Application(client_max_size=64 << 20)
        app.router.add_post("/v1/chat/completions", partial(self._generate, OpenAI))
        app.router.add_post("/v1/messages", partial(self._generate, Anthropic))
        app.router.add_post("/v1/models/{call}", partial(self._generate, Gemini))
        app.router.add_post("/v1/audio/transcriptions", self._transcribe)
        app.router.add_get("/v1/models", self._list_models)
        self._runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.01, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024, ssl_context=self._tls).start()
        self.url = f"{'https' if self._tls else 'http'}://127.0.0.1:{self._runner.addresses[0][1]}/v1"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def routes(self, fallback=None, **settings):
        """A routes file that sends every text scope to `lab`, which is this server, and then to `spare`."""
        servers = {"lab": self} | ({"spare": fallback} if fallback else {})
        usual = {"kind": "openai-compatible", "context_window": 128000}
        providers = {name: usual | {"base_url": server.url} | settings for name, server in servers.items()}
        route = {"primary": "lab/scripted"} | ({"fallback": "spare/scripted"} if fallback else {})
        return tomli_w.dumps({"providers": providers, "scopes": {"default": route}})

    async def _list_models(self, _):
        return web.json_response({"object": "list", "data": [{"id": name, "object": "model"} for name in self.models]})

    async def _transcribe(self, http):
        form = await http.post()
        body = {**form, "file": form["file"].file.read(), "filename": form["file"].filename}
        reply = await self._ask(Request(http.path_qs, http.headers, body, [("user", "")]))
        data = {"text": reply.text} if reply.status == 200 else OpenAI.error(reply.status, reply.text)
        return web.json_response(data, status=reply.status)

    async def _generate(self, wire, http):
        body = json.loads(await http.read())
        request = Request(http.path_qs, http.headers, body, **wire.parse(body))
        opened, connection = self._open, http.transport
        request.client = connection.get_extra_info("peername")
        opened.add(connection)
        self.peak = max(self.peak, len(opened))
        try:
            reply = await self._ask(request)
            return await _send(http, request, reply, wire(request, reply))
        except (asyncio.CancelledError, ConnectionError):
            if not request.finished:
                request.closed.set()
            raise asyncio.CancelledError from None
        finally:
            opened.discard(connection)

    async def _ask(self, request):
        self.requests.append(request)
        reply = self.script(request)
        if inspect.isawaitable(reply):
            reply = await reply
        if isinstance(reply, dict):
            reply = json.dumps(reply, ensure_ascii=False)
        return Reply(reply) if isinstance(reply, str) else reply


async def _send(http, request, reply, wire):
    streamed = request.body.get("stream") or "streamGenerateContent" in request.path
    if reply.raw is None and (reply.status != 200 or not streamed):
        request.finished = True
        data = wire.whole() if reply.status == 200 else wire.error(reply.status, reply.text)
        return web.json_response(data, status=reply.status, headers=reply.headers)
    response = web.StreamResponse(status=reply.status, headers={"Content-Type": "text/event-stream"} | reply.headers)
    await response.prepare(http)
    pieces = _pieces(reply, wire) if reply.raw is None else reply.raw
    async for piece in pieces if hasattr(pieces, "__aiter__") else _each(pieces):
        if piece is None:
            http.transport.close()
            break
        await response.write(piece)
    request.finished = True
    return response


async def _each(pieces):
    for piece in pieces:
        yield piece


async def _pieces(reply, wire):
    """Bytes to send; `None` drops the connection."""
    yield wire.opening()
    length = len(reply.text)
    hold, cut, error = (None if at is None else min(at, length) for at in (reply.hold_at, reply.cut_at, reply.error_at))
    sent = 0
    for stop in sorted({*range(0, length, reply.chunk_size), length, hold, cut, error} - {None}):
        if stop > sent:
            if sent and reply.delay:
                await asyncio.sleep(reply.delay)
            yield wire.piece(reply.text[sent:stop])
            sent = stop
        if sent == hold:
            await (reply.gate or asyncio.Event()).wait()
        if sent in (cut, error):
            yield None if sent == cut else wire.late_error()
            return
    yield wire.ending()
