"""A hosted installation in real processes, with two routers."""

import asyncio

import httpx
import pytest

from tests.support import servers
from tests.support.author import Events, eventually, expect
from tests.support.chat import LONG, NOVEL, consulting, held_answer
from tests.support.collector import Collector
from tests.support.command import Commands
from tests.support.provider import Reply, ScriptedProvider
from tests.support.provider.formats import event
from tests.support.provider.script import default_script
from tests.support.router import KEY, routes_for
from tests.support.stack import Hosted


@pytest.fixture(scope="module")
async def stack(tmp_path_factory, provider_server, postgres_server, amqp_url):
    folder = tmp_path_factory.mktemp("operator")
    async with ScriptedProvider() as spare, Collector() as collector:
        (folder / "routes.toml").write_text(routes_for("lab/one", "spare/two", lab=provider_server, spare=spare))
        settings = {"log_level": "debug", "OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "OTEL_BSP_SCHEDULE_DELAY": 100}
        database = await servers.create_database(postgres_server)
        stack = Hosted(folder, folder / "routes.toml", database, amqp_url, {"llm-router": 2}, **settings)
        for process in stack.everything:
            process.metrics = servers.free_port()
            process.prelude = f"import prometheus_client as p; p.start_http_server({process.metrics}, '127.0.0.1')"
        stack.spare, stack.collector = spare, collector
        async with stack:
            yield stack


@pytest.fixture
async def operator(stack, provider):
    stack.spare.reset()
    async with await stack.author(operator=True) as client:
        yield client


async def metrics(process):
    async with httpx.AsyncClient() as client:
        return (await client.get(f"http://127.0.0.1:{process.metrics}/metrics")).text


async def test_doctor_checks_a_hosted_installation_from_a_pod(stack, operator, tmp_path):
    variables = stack.processes["gateway"][0].environment.items()
    pod = {name.removeprefix("ROOMY_"): value for name, value in variables if name.startswith("ROOMY_")}
    del pod["ROUTES"]
    async with Commands(tmp_path / "data") as commands:
        healthy = await commands.run("doctor", **pod)
        assert (healthy.status, healthy.err) == (0, ""), healthy
        for subject in ("schema", "role", "row-level security", "lab/one", "spare/two"):
            assert f"ok    {subject}: " in healthy.out
        assert "RabbitMQ answers" in healthy.out

        async def row_security(state):
            async with stack.db.engine.connect() as connection:
                await connection.exec_driver_sql(f"ALTER TABLE novels {state} ROW LEVEL SECURITY")

        await row_security("DISABLE")
        wrong = {"AMQP_URL": f"amqp://nobody:hunter2@{pod['AMQP_URL'].rpartition('@')[2]}", "SERVICE_TOKEN": "x" * 16}
        broken = await commands.run("doctor", **pod | wrong)
        await row_security("ENABLE")
    failures = "\n".join(line for line in broken.out.splitlines() if line.startswith("FAIL"))
    assert (broken.status, broken.err, "hunter2" in broken.out) == (1, "", False)
    for fix in ("ALTER TABLE novels ENABLE", "password in ROOMY_AMQP_URL", "ROOMY_SERVICE_TOKEN"):
        assert fix in failures


async def test_a_changed_route_reaches_both_routers_and_disturbs_no_stream(stack, operator, provider):
    novel, gate = await operator.import_novel(NOVEL), asyncio.Event()
    provider.script = lambda _: held_answer(gate)
    runs = [await (await operator.new_chat(novel)).send("Chi è?") for _ in range(4)]
    streams = [Events() for _ in runs]

    async def follow(run, events):
        async for each in operator.events(run):
            events.append(each)

    following = asyncio.gather(*map(follow, runs, streams))
    await eventually(lambda: all(events.text for events in streams))
    provider.script = default_script
    expect(await operator.put("/operator/routes/chat", json={"primary": "spare/changed"}), 200)

    # Only chat goes on from here, so the router that did not take the change has to learn of it by itself.
    chat = await operator.new_chat(novel)

    async def both_use_it():
        assert (await chat.ask("E poi?")).outcome == "success"
        return all(['model="changed"' in await metrics(router) for router in stack.processes["llm-router"]])

    await eventually(both_use_it)
    gate.set()
    await following
    for run, events in zip(runs, streams, strict=True):
        assert (events.outcome, events.text, len(events.of("TEXT_MESSAGE_START"))) == ("success", LONG, 1)
        assert [(call["model"], call["status"]) for call in (await operator.read(f"/runs/{run}"))["calls"]] == [
            ("one", "completed")
        ]


async def test_no_key_or_text_leaves_through_a_log_span_metric_error_or_reply(stack, operator, provider):
    expect(await operator.delete("/operator/routes/chat"), 200)
    expect(await operator.put("/operator/routes/transcription", json={"primary": "lab/whisper"}), 200)
    chat = await operator.new_chat(await operator.import_novel(NOVEL))
    seen = []

    def echoing(make, *, consult):
        def script(request):
            if consult and request.schema_name == "chat_supervisor":
                return consulting("medicine")
            return make(f"{request.headers['Authorization']} {request.prompt[-2000:]} Zanzibar")

        return script

    for consult, make in [
        (False, lambda echo: Reply(echo, status=400)),
        (True, lambda echo: Reply(echo, status=500)),
        (False, lambda echo: Reply(raw=[event({"error": {"message": echo, "code": echo, "type": echo}})])),
        (True, lambda echo: Reply(raw=[f"data: {echo}\n\n".encode()])),
        (False, lambda echo: Reply(echo, status=401)),
    ]:
        provider.script = stack.spare.script = echoing(make, consult=consult)
        run = await chat.send("Vittoria fugge a Zanzibar?")
        events = await operator.watch(run)
        assert events.outcome != "success"
        test = await operator.post("/operator/model-tests", json={"target": "lab/one"})
        seen += [events[-1], events.custom("llm_call"), (await operator.read(f"/runs/{run}"))["calls"], test.text]
    dictated = await operator.post("/transcriptions", files={"file": ("speech", b"Zanzibar", "audio/webm")})
    seen.append(expect(dictated, 502))
    seen += [await operator.read(f"/operator/{path}") for path in ("routes", "route-changes", "usage")]

    def exported():
        spans = stack.collector.spans
        last = {span.trace_id for span in spans if span.name.endswith("/transcriptions")}
        return len({span.service for span in spans}) == 4 and any(
            s.trace_id in last and "router" in s.service for s in spans
        )

    await eventually(exported)
    seen += [stack.collector.received, *(process.log.read_text() for process in stack.everything)]
    seen += [await metrics(process) for process in stack.everything]

    everything = repr(seen)
    assert all(word in provider.requests[0].prompt for word in ("Zanzibar", "naufrago"))
    assert provider.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert all(sign in everything for sign in ("roomy_llm_attempts_total{", "gen_ai.request.model", "lab/one failed"))
    assert [secret for secret in (KEY, "Zanzibar", "naufrago", "Vittoria") if secret in everything] == []
