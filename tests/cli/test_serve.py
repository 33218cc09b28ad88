import json
import logging
import signal
import sys
from importlib.metadata import version

import httpx
from opentelemetry.sdk.trace import TracerProvider

from roomy_cli.logs import JsonLines, PlainLines
from tests.support.command import ended, one_error
from tests.support.servers import create_database

SECRETS = {"service_token": "a-service-token-for-tests", "bootstrap_token": "a-bootstrap-token-for-tests"}


async def test_the_command_names_its_release(commands):
    assert await commands.run("--version") == (0, f"{version('roomy-chat')}\n", "")


async def test_a_service_names_what_it_lacks(commands):
    assert "ROOMY_DATABASE_URL is not set" in one_error(await commands.run("serve", "gateway"))
    commands.settings["database_url"] = "sqlite:///unused.db"
    assert "ROOMY_AMQP_URL is not set" in one_error(await commands.run("serve", "specialist-worker"))
    assert "ROOMY_SERVICE_TOKEN is not set" in one_error(await commands.run("serve", "llm-router"))


async def test_a_service_waits_for_the_migration_runs_alone_and_drains(commands, postgres_server, monkeypatch):
    commands.settings |= SECRETS | {"database_url": await create_database(postgres_server), "port": 0}
    assert "Run `roomy migrate` first" in one_error(await commands.run("serve", "gateway"))
    assert (await commands.run("migrate")).status == 0

    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    gateway = await commands.start("serve", "gateway")
    loaded = set()
    while (line := (await gateway.stderr.readline()).decode()).startswith("import time:"):
        loaded.add(line.rpartition("|")[2].strip())
    ready = json.loads(line)
    async with httpx.AsyncClient() as client:
        assert (await client.get(f"http://127.0.0.1:{ready['message'].split()[-1]}/readyz")).status_code == 200
    gateway.send_signal(signal.SIGTERM)
    result = await ended(gateway)

    packages = {name.partition(".")[0] for name in loaded if "." in name and not name.endswith(".settings")}
    assert {name for name in packages if name.startswith("roomy_")} == {"roomy_cli", "roomy_core", "roomy_gateway"}
    logged = [json.loads(line) for line in result.err.splitlines() if not line.startswith("import time:")]
    assert [(each["service"], each["message"]) for each in logged] == [("gateway", "draining"), ("gateway", "stopped")]
    assert result.status == 0


def test_logs_hold_types_frames_and_the_trace_but_no_text():
    secret = "Vittoria killed him"
    try:
        try:
            int(secret)
        except ValueError as error:
            raise ExceptionGroup(secret, [KeyError(secret)]) from error
    except ExceptionGroup as error:
        records = [
            logging.LogRecord(name, logging.ERROR, "", 0, message, arguments, sys.exc_info())
            for name, message, arguments in [
                ("roomy_worker.jobs", "job %s failed: %s", ("7", error)),
                ("a_library", "could not send %r", (secret,)),
                ("asyncio", f"Exception in callback show({secret!r})\nhandle: {secret}", ()),
            ]
        ]
    with TracerProvider().get_tracer("test").start_as_current_span("turn") as span:
        lines = [formatter.format(record) for formatter in (JsonLines("worker"), PlainLines()) for record in records]

    assert not any("Vittoria" in line for line in lines)
    entry = json.loads(lines[0])
    assert entry["message"] == "job 7 failed: ExceptionGroup"
    assert int(entry["trace_id"], 16) == span.get_span_context().trace_id
    assert [each["type"] for each in entry["errors"]] == ["ExceptionGroup", "KeyError", "ValueError"]
    assert "test_logs_hold_types" in entry["errors"][0]["frames"][0]
