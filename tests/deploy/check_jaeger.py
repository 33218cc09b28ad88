"""A real Jaeger shows one turn as one trace through all four services. Needs `jaeger-all-in-one` on PATH.

Roomy's OTLP export is passed on in Zipkin's format, because conda-forge's Jaeger (1.31) has no OTLP receiver.
"""

import subprocess

import httpx
import pytest
from aiohttp import web
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.deploy.monitored import exercise, hosted
from tests.support.author import eventually
from tests.support.servers import free_port
from tests.support.stack import SERVICES

LISTENERS = (
    "query.http-server.host-port",
    "collector.zipkin.host-port",
    "query.grpc-server.host-port",
    "collector.grpc-server.host-port",
    "collector.http-server.host-port",
    "admin.http.host-port",
    "http-server.host-port",
    "processor.jaeger-binary.server-host-port",
    "processor.jaeger-compact.server-host-port",
    "processor.zipkin-compact.server-host-port",
)


def as_zipkin(body):
    for group in ExportTraceServiceRequest.FromString(body).resource_spans:
        service = next(each.value.string_value for each in group.resource.attributes if each.key == "service.name")
        for span in (span for scope in group.scope_spans for span in scope.spans):
            yield {
                "traceId": span.trace_id.hex(),
                "id": span.span_id.hex(),
                "name": span.name,
                "timestamp": span.start_time_unix_nano // 1000,
                "duration": (span.end_time_unix_nano - span.start_time_unix_nano) // 1000,
                "localEndpoint": {"serviceName": service},
            } | ({"parentId": span.parent_span_id.hex()} if span.parent_span_id else {})


@pytest.fixture
async def jaeger():
    """A client of its query API, with the address for OTLP as `.otlp`."""
    addresses = [f"127.0.0.1:{free_port()}" for _ in LISTENERS]
    process = subprocess.Popen(["jaeger-all-in-one", *map("--{}={}".format, LISTENERS, addresses)])
    client = httpx.AsyncClient(base_url=f"http://{addresses[0]}", timeout=60)

    async def forward(request):
        spans = list(as_zipkin(await request.read()))
        return web.Response(status=(await client.post(f"http://{addresses[1]}/api/v2/spans", json=spans)).status_code)

    app = web.Application()
    app.router.add_post("/v1/traces", forward)
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    client.otlp = f"http://127.0.0.1:{runner.addresses[0][1]}"
    try:
        async with client:
            yield client
    finally:
        await runner.cleanup()
        process.kill()
        process.wait()


async def test_a_turn_is_one_trace(jaeger, tmp_path, provider, postgres_server, amqp_url):
    export = {"OTEL_EXPORTER_OTLP_ENDPOINT": jaeger.otlp, "OTEL_BSP_SCHEDULE_DELAY": 200}
    async with hosted(tmp_path, provider, postgres_server, amqp_url, **export) as stack, await stack.author() as author:
        run = await exercise(author, provider)

        async def whole_trace():
            for trace in (await jaeger.get(f"/api/traces/{run['trace_id']}")).json()["data"] or ():
                ids = {span["spanID"] for span in trace["spans"]}
                parents = [each["spanID"] for span in trace["spans"] for each in span["references"]]
                return len(ids) >= 6 and len(parents) == len(ids) - 1 and ids.issuperset(parents) and trace

        trace = await eventually(whole_trace)
    services = {key: process["serviceName"] for key, process in trace["processes"].items()}
    for span in sorted(trace["spans"], key=lambda span: span["startTime"]):
        print(services[span["processID"]], span["operationName"])
    assert set(services.values()) == {f"roomy-{name}" for name in SERVICES}
