"""Hosted providers speak TLS, whose transports pause in their own way, and the services run on uvloop."""

import asyncio
import ssl
import subprocess

import pytest
import uvloop

from roomy_router.calls.http import Http
from roomy_router.calls.ticker import Ticker
from roomy_router.routes.sources import make_provider
from roomy_router.wire import WIRES
from roomy_router.wire.failures import Failure
from roomy_router.wire.reader import Reader
from tests.support.provider import PROSE, Reply, ScriptedProvider


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [*request.split(), "-keyout", path.with_suffix(".key"), "-out", path], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path, path.with_suffix(".key"))
    return path, context


async def converse(tls):
    """Reads two replies at the router's pace and leaves a third. Returns the texts and the connections used."""
    http, ticker, texts = Http(), Ticker(0.02), []
    async with ScriptedProvider(tls) as server:
        server.script = lambda _: Reply(PROSE, chunk_size=2, delay=0.002, hold_at=9 if texts[1:] else None)
        provider = make_provider("openai", {"base_url": server.url}, {})
        try:
            for _ in range(3):
                reader = Reader(WIRES[provider.kind])
                async with http.open(provider, "/chat/completions", json={"messages": [], "stream": True}) as body:
                    text = ""
                    while chunk := await body.read():
                        text += reader.feed(chunk)
                        body.rest(ticker)
                        if texts[1:]:
                            break
                texts.append(text)
            await server.requests[-1].closed.wait()
        finally:
            await http.close()
    return texts[:2], {request.client for request in server.requests}


@pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])
async def test_a_paced_tls_connection_is_reused_and_closes_when_left(certificate, monkeypatch, run):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate[0]))
    texts, connections = await asyncio.to_thread(run, asyncio.wait_for(converse(certificate[1]), 60))
    assert (texts, len(connections)) == ([PROSE, PROSE], 1)


async def test_an_unknown_certificate_is_refused(certificate):
    with pytest.raises(Failure, match="untrusted_certificate"):
        await converse(certificate[1])


async def test_a_key_does_not_follow_a_redirect(start, primary, spare):
    primary.script = lambda _: Reply(status=307, headers={"Location": f"{spare.url}/chat/completions"})
    assert ((await (await start(primary.routes())).ask()).code, spare.requests) == ("request_rejected", [])
