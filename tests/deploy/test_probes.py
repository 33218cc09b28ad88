import asyncio
import json
import signal

import httpx

from tests.support.author import eventually
from tests.support.command import ended, one_error
from tests.support.servers import create_database, free_port

TOKEN = "a-service-token-for-tests"


async def test_a_new_pod_is_alive_but_not_ready_until_the_migration_has_run(commands, postgres_server, routes_file):
    port = free_port()
    commands.settings |= {"service_token": TOKEN, "database_url": await create_database(postgres_server)}
    commands.settings |= {"port": 0, "start_wait_seconds": 600, "routes": routes_file}
    router = await commands.start("serve", "llm-router", metrics_port=port)
    replaced = await commands.start("serve", "llm-router")
    for waiting in (router, replaced):
        assert "not_migrated" in json.loads(await waiting.stderr.readline())["message"]
    replaced.send_signal(signal.SIGTERM)
    assert (await ended(replaced)).status == 128 + signal.SIGTERM
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", timeout=60) as client:
        statuses = [(await client.get(path)).status_code for path in ("/healthz", "/readyz", "/metrics?a=b", "/other")]
        assert statuses == [200, 503, 200, 404]
        assert "ROOMY_METRICS_PORT" in one_error(await commands.run("serve", "llm-router", metrics_port=port))

        for rubbish in (b"", b"\x16\x03\x01\r\n\r\n", b"x" * 70_000):
            _, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.write(rubbish)
            writer.close()

        assert (await commands.run("migrate")).status == 0

        async def ready():
            return (await client.get("/readyz")).is_success

        await eventually(ready)
    router.send_signal(signal.SIGTERM)
    result = await ended(router)
    assert result.status == 0
    assert {json.loads(line)["level"] for line in result.err.splitlines()} == {"info"}


async def test_a_hosted_service_refuses_the_settings_that_assume_one_author(commands):
    commands.settings |= {"service_token": TOKEN, "database_url": "sqlite:///"}
    assert "ROOMY_PERSONAL" in one_error(await commands.run("serve", "llm-router", personal="true"))
