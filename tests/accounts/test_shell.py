"""What stands before every route: the Host and cross-site checks, headers, admission and the browser app's files."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx
import pytest
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from prometheus_client import REGISTRY
from pydantic import ValidationError

from roomy_cli.logs import JsonLines
from roomy_core.telemetry import tracing
from roomy_gateway import app, service
from roomy_gateway.accounts import tokens
from roomy_gateway.assets import browser_app
from roomy_gateway.settings import GatewaySettings
from tests.support.author import Author, eventually, expect
from tests.support.session import session_of

pytestmark = pytest.mark.parametrize("dialect", ["sqlite"], indirect=True)

HOSTED = {"public_url": "https://roomy.test", "bootstrap_token": "b" * 16}
OIDC = {"oidc_issuer": "https://id.test", "oidc_client_id": "roomy", "oidc_client_secret": "secret"}


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 201),
        ({"Sec-Fetch-Site": "same-origin"}, 201),
        ({"Origin": "{url}"}, 201),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
async def test_only_roomys_own_pages_and_scripts_can_use_a_cookie(author, headers, status):
    headers = {name: value.format(url=author.url) for name, value in headers.items()}
    async with session_of(author) as browser:
        expect(await browser.post("/novels", json={"title": "T"}, headers=headers), status)
        sign_in = await browser.post(f"{author.url}/auth/token", json={"token": author.token}, headers=headers)
        read = await browser.get("/novels", headers=headers)
        assert (sign_in.is_success, read.is_success) == (status == 201, status == 201)


async def test_an_unknown_host_name_gets_only_the_probes(gateway):
    url = await gateway(**HOSTED, allowed_hosts="gateway, Other.test")
    async with httpx.AsyncClient(base_url=url) as client:
        for host in ("roomy.test", "gateway:8000", "other.test", "localhost:1", "10.1.2.3:8000", "[::1]:8000"):
            expect(await client.get("/auth/methods", headers={"Host": host}), 200)
        for host in ("rebound.test", "127.0.0.1.rebound.test", "roomy.test.rebound.test", "[", ""):
            assert expect(await client.get("/auth/methods", headers={"Host": host}), 400)["code"] == "unknown_host"
        for probe in ("/healthz", "/readyz"):
            expect(await client.get(probe, headers={"Host": "pod.cluster.test"}), 200)


async def test_a_hosted_service_has_a_locked_down_cookie_and_no_sign_in_links(gateway):
    async with httpx.AsyncClient(base_url=await gateway(**HOSTED)) as client:
        link = await client.get("/auth/link", params={"token": HOSTED["bootstrap_token"]})
        assert (link.headers["location"], link.headers.get("set-cookie")) == ("/sign-in?error=link_not_allowed", None)
        headers = (await client.post("/auth/token", json={"token": HOSTED["bootstrap_token"]})).headers
    assert headers["set-cookie"].startswith("__Host-")
    assert {"Secure", "HttpOnly", "Path=/"} <= set(headers["set-cookie"].split("; "))
    assert (headers["cache-control"], headers["strict-transport-security"]) == ("no-store", "max-age=31536000")


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({"host": "0.0.0.0"}, "ROOMY_BOOTSTRAP_TOKEN"),
        (HOSTED | {"bootstrap_token": "short"}, "at least 16"),
        (HOSTED | {"public_url": "http://roomy.test"}, "https://"),
        (HOSTED | {"public_url": "https://example.test/roomy"}, "no path"),
        (HOSTED | OIDC | {"oidc_client_secret": None}, "ROOMY_OIDC_CLIENT_SECRET"),
        (OIDC, "ROOMY_PUBLIC_URL"),
        (HOSTED | {"service_token": "short"}, "service_token"),
        (HOSTED | {"service_token": "one line\nand another"}, "on one line"),
        (HOSTED | {"prices": {"chatt": {"each": 2}}}, '"chatt" is none of chat'),
    ],
)
def test_a_hosted_service_refuses_to_start_without_its_secrets(dialect, settings, names):
    with pytest.raises(ValidationError, match=names) as refusal:
        GatewaySettings(**{"service_token": "s" * 16} | settings)
    assert "b" * 16 not in str(refusal.value)


async def test_assets_are_compressed_and_cached_and_pages_fall_back_to_the_app(gateway, tmp_path, monkeypatch):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/app-1a2b.js").write_text("let a;" * 1000)
    (tmp_path / "index.html").write_text("<title>Roomy</title>")
    monkeypatch.setattr(app, "browser_app", lambda: browser_app(tmp_path))
    async with httpx.AsyncClient(base_url=await gateway()) as client:
        script, missing = await client.get("/assets/app-1a2b.js"), await client.get("/assets/old.js")
        page = await client.get("/novels/1/chat", headers={"Accept": "text/html"})
    assert (script.headers["content-encoding"], "immutable" in script.headers["cache-control"]) == ("gzip", True)
    assert (missing.status_code, missing.headers["cache-control"]) == (404, "no-cache")
    assert (page.text, page.headers["cache-control"]) == ("<title>Roomy</title>", "no-cache")
    assert {"default-src 'self'", "frame-ancestors 'none'"} <= set(page.headers["content-security-policy"].split("; "))


async def test_an_unknown_api_path_is_a_problem_and_never_the_app(author):
    for path in ("/nothing", "/novels/", f"{author.url}/api/v2/novels", f"{author.url}/api"):
        assert expect(await author.get(path, headers={"Accept": "text/html"}), 404)["code"] == "not_found"
    assert expect(await author.put("/workspaces"), 405)["code"] == "method_not_allowed"


@asynccontextmanager
async def unsent_upload(url, token):
    """Announces a large body and sends none. Yields the first status line, which is 100 if the body is wanted."""
    reader, writer = await asyncio.open_connection("127.0.0.1", httpx.URL(url).port)
    writer.write(
        f"POST /api/v1/novels HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\nExpect: 100-continue\r\n"
        "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 1000000\r\n\r\n".encode()
    )
    try:
        yield int((await reader.readline()).split()[1])
    finally:
        writer.close()


async def test_an_upload_is_refused_before_its_body_is_read(roomy):
    async with unsent_upload(roomy, "wrong") as status:
        assert status == 401


async def test_overload_is_refused_at_once_and_one_workspace_takes_only_half(gateway, db, author, stranger):
    url = await gateway(max_requests=2)
    async with Author(url, author.token) as flooding, unsent_upload(url, author.token) as first:
        throttled = await flooding.get("/session")
        async with unsent_upload(url, stranger.token) as second:
            full = await flooding.get("/session")
            expect(await flooding.get(f"{url}/readyz"), 200)
        assert (first, second) == (100, 100)
        assert (throttled.status_code, throttled.headers["retry-after"]) == (429, "1")
        assert (expect(full, 503)["code"], full.headers["retry-after"]) == ("overloaded", "1")
    await eventually(lambda: not REGISTRY.get_sample_value("roomy_http_open_requests", {"kind": "request"}))
    async with Author(url, author.token) as later:
        expect(await later.get("/session"), 200)


async def test_a_crowd_at_the_readiness_probe_shares_its_queries(gateway, db, monkeypatch):
    url, peek, arrived, queries = await gateway(), db.peek, asyncio.Event(), []

    async def slow(statement, **params):
        queries.append(str(statement))
        await arrived.wait()
        return await peek(statement, **params)

    monkeypatch.setattr(db, "peek", slow)
    connections = [await asyncio.open_connection("127.0.0.1", httpx.URL(url).port) for _ in range(30)]
    for _, writer in connections:
        writer.write(b"GET /readyz HTTP/1.1\r\nHost: any\r\n\r\n")
    async with httpx.AsyncClient() as client:
        expect(await client.get(f"{url}/healthz"), 200)
    assert queries.count("SELECT 1") == 1
    arrived.set()
    for reader, writer in connections:
        assert b" 200 " in await reader.readline()
        writer.close()


async def test_spans_and_metrics_name_the_route_and_hold_no_query(gateway, author, monkeypatch):
    spans = InMemorySpanExporter()
    monkeypatch.setattr(service, "tracing", lambda name: tracing(name, [SimpleSpanProcessor(spans)]))
    labels = {"method": "DELETE", "route": "/api/v1/tokens/{token_id}", "status": "404"}
    before = REGISTRY.get_sample_value("roomy_http_request_duration_seconds_count", labels) or 0
    async with Author(await gateway(), author.token) as client:
        await client.delete("/tokens/x?q=murderer", headers={"traceparent": f"00-{'1' * 32}-{'2' * 16}-01"})
    assert REGISTRY.get_sample_value("roomy_http_request_duration_seconds_count", labels) == before + 1
    [span] = await eventually(spans.get_finished_spans)
    assert (span.name, span.context.trace_id) == (f"DELETE {labels['route']}", int("1" * 32, 16))
    assert "murderer" not in span.to_json()


async def test_a_bug_is_logged_with_its_route_and_trace_and_without_its_message(gateway, author, monkeypatch, caplog):
    def fail(caller):
        raise ValueError("the murderer")

    monkeypatch.setattr(tokens, "_visible_to", fail)
    monkeypatch.setattr(caplog.handler, "formatter", JsonLines("gateway"))
    async with Author(await gateway(), author.token) as client:
        response = await client.get("/tokens", headers={"traceparent": f"00-{'1' * 32}-{'2' * 16}-01"})
    assert expect(response, 500)["code"] == "internal_error"
    [line] = [json.loads(line) for line in caplog.text.splitlines() if "ValueError" in line]
    assert (line["message"], line["trace_id"]) == ("GET /api/v1/tokens failed", "1" * 32)
    assert "murderer" not in caplog.text + response.text
