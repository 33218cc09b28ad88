"""A scripted provider for benchmarks, in a process of its own and light on CPU.

    python -m benchmarks.provider --chunks 200 --gap-ms 15

It speaks OpenAI's format at /v1/chat/completions and Anthropic's at /v1/messages, and prints its base URL.
Asked for a schema, it replies as the Supervisor: with a direct answer, or with three specialists if the request
holds the word in `CONSULT`. The first text is sent at once, so any wait for it is the caller's own.
"""

import argparse
import asyncio
import sys
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import httptools
import orjson
import uvloop

from tests.support.provider import Reply
from tests.support.provider.formats import Anthropic, OpenAI

CONSULT = "CONSULTALL"
WORD = "word "
_PLAN = {
    "specialists": [{"id": name, "task": "Judge it."} for name in ("medicine", "history", "psychology")],
    "direct_answer": "",
}
_STREAM = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"


def _whole(status, data):
    body = orjson.dumps(data)
    return b"HTTP/1.1 %d -\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n%s" % (
        status,
        len(body),
        body,
    )


def _chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


@cache
def _writes(wire_format, kind, chunks, streamed):
    """What to write at each step; `None` is a step of silence."""
    pieces = [WORD] * chunks
    if kind == "direct":
        pieces[0] = '{"specialists": [], "direct_answer": "' + pieces[0]
        pieces[-1] += '"}'
    elif kind == "plan":
        text = orjson.dumps(_PLAN).decode()
        pieces = [text[at : at + 5] for at in range(0, len(text), 5)]
    wire = wire_format(SimpleNamespace(body={"model": "scripted"}, prompt=" " * 20_000), Reply("".join(pieces)))
    if not streamed:
        return [None] * (len(pieces) - 1) + [_whole(200, wire.whole())]
    writes = [_chunk(wire.piece(piece)) for piece in pieces]
    writes[0] = _STREAM + _chunk(wire.opening() + wire.piece(pieces[0]))
    writes[-1] += _chunk(wire.ending()) + _chunk(b"")
    return writes


class _Connection(asyncio.Protocol):
    def __init__(self, options):
        self._options = options
        self._parser = httptools.HttpRequestParser(self)
        self._url = self._body = b""

    def connection_made(self, transport):
        self._transport = transport

    def data_received(self, data):
        self._parser.feed_data(data)

    def on_url(self, url):
        self._url += url

    def on_body(self, body):
        self._body += body

    def on_message_complete(self):
        wire_format = Anthropic if b"/messages" in self._url else OpenAI
        raw, self._url, self._body = self._body, b"", b""
        body = orjson.loads(raw or b"{}")
        if self._options.fault == "rate-limit":
            self._transport.write(_whole(429, wire_format.error(429, "Slow down")))
        elif self._options.fault == "error":
            wire = wire_format(SimpleNamespace(body=body, prompt=""), Reply())
            self._transport.write(_STREAM + _chunk(wire.opening() + wire.late_error()) + _chunk(b""))
        elif self._options.fault != "hang":
            structured = "response_format" in body or "format" in body.get("output_config", {})
            kind = "prose" if not structured else "plan" if CONSULT.encode() in raw else "direct"
            writes = _writes(wire_format, kind, self._options.chunks, bool(body.get("stream")))
            self._step(writes, 0, asyncio.get_running_loop().time())

    def _step(self, writes, index, began):
        if self._transport.is_closing():
            return
        if writes[index]:
            self._transport.write(writes[index])
        if (index := index + 1) < len(writes):
            due = began + index * self._options.gap_ms / 1000
            asyncio.get_running_loop().call_at(due, self._step, writes, index, began)


@asynccontextmanager
async def running(**options):
    """Starts this module as a process, with `options` as its flags, and yields its base URL."""
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        "benchmarks.provider",
        *flags,
        stdout=asyncio.subprocess.PIPE,
        cwd=Path(__file__).parents[1],
    )
    try:
        yield (await process.stdout.readline()).decode().strip()
    finally:
        process.kill()
        await process.wait()


async def _serve(options):
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: _Connection(options), "127.0.0.1", options.port, backlog=4096)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--chunks", type=int, default=200)
    parser.add_argument("--gap-ms", type=float, default=15)
    parser.add_argument("--fault", choices=["hang", "rate-limit", "error"])
    uvloop.run(_serve(parser.parse_args()))
