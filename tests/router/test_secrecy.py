import logging

from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from prometheus_client import generate_latest

from roomy_core import telemetry
from tests.support.author import eventually
from tests.support.provider import Reply
from tests.support.provider.formats import event
from tests.support.router import KEY, SUPERVISOR, routes_for

TEXT = "Vittoria poisons the admiral"


async def test_no_key_or_text_reaches_a_log_span_metric_error_or_reply(start, primary, spare, caplog, monkeypatch):
    exporter = InMemorySpanExporter()
    monkeypatch.setattr(telemetry, "_exporter", lambda: exporter)
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "10")
    caplog.set_level(logging.DEBUG)
    router = await start(routes_for("lab/one", "spare/two", lab=primary, spare=spare))
    echo = f"{TEXT} {KEY}"
    seen = []
    for reply in [
        Reply(echo, status=400),
        Reply(echo, status=401, headers={"Retry-After": echo}),
        Reply(raw=[event({"error": {"message": echo, "code": echo, "type": echo}})]),
        Reply(raw=[f"data: {echo}\n\n".encode()]),
        Reply(echo, finish=echo),
    ]:
        primary.script = spare.script = lambda _, reply=reply: reply
        call = await router.ask(TEXT, **SUPERVISOR)
        seen += [call.code, call.error.detail, call.frames, await router.admin("TestTarget", target="lab/one")]
    records = await router.records()
    await eventually(lambda: len(exporter.get_finished_spans()) >= len(records))
    seen += [records, await router.admin("GetRoutes"), caplog.text, generate_latest()]
    seen += [span.to_json() for span in exporter.get_finished_spans()]

    everything = repr(seen)
    assert primary.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert all(sign in everything for sign in ("roomy_llm_attempts_total{", "gen_ai.request.model", "lab/one failed"))
    assert KEY not in everything
    assert "admiral" not in everything
