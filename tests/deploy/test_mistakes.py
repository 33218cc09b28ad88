"""What an operator is told after the usual mistakes, and the changes that must not fail a turn."""

import asyncio
import json

import asyncpg
import pytest

from roomy_core.errors import Unavailable
from roomy_core.ids import new_id
from roomy_core.llm import RouterClient
from roomy_core.settings import ServiceSettings
from roomy_router.service import running
from roomy_router.settings import RouterSettings
from tests.support.command import ended, one_error
from tests.support.servers import create_database, free_port

OLD, NEW = "the-old-service-token", "the-new-service-token"


async def test_a_login_without_the_rights_is_told_what_to_ask_for(commands, postgres_server):
    url, login = await create_database(postgres_server), f"login_{new_id()[-12:]}"
    commands.settings["database_url"] = f"postgresql://{login}:secret@{url.rpartition('@')[2]}"
    admin = await asyncpg.connect(url)
    await admin.execute(f"CREATE ROLE {login} LOGIN PASSWORD 'secret'; REVOKE CREATE ON SCHEMA public FROM PUBLIC")
    assert "as the database's owner" in one_error(await commands.run("migrate"))
    await admin.execute(f"ALTER DATABASE {url.rpartition('/')[2]} OWNER TO {login}")
    await admin.execute(f"ALTER SCHEMA public OWNER TO {login}")
    assert f"GRANT roomy_app TO {login};" in one_error(await commands.run("migrate"))
    await admin.close()


async def test_the_service_token_changes_in_steps_that_accept_each_other(new_database, routes_file, caplog):
    async def call(port, token):
        client = RouterClient(ServiceSettings(service_token=token, router_address=f"127.0.0.1:{port}"))
        try:
            return await client.limits("chat")
        finally:
            await client.close()

    settings = RouterSettings(service_token=NEW, spare_service_token=f"{OLD}\n", port=0, routes=routes_file)
    async with running(settings, await new_database("sqlite")) as port:
        assert await call(port, OLD) == await call(port, f"{NEW}\n")
        assert not caplog.text
        with pytest.raises(Unavailable, match="ROOMY_SERVICE_TOKEN differs"):
            await call(port, "neither-of-those-tokens")
    assert "another ROOMY_SERVICE_TOKEN" in caplog.text


async def test_a_router_without_a_model_says_so(new_database, caplog):
    async with running(RouterSettings(service_token=NEW, port=0), await new_database("sqlite")):
        assert "Chat has no model" in caplog.text


async def test_a_mistyped_setting_and_a_wrong_broker_password_are_each_logged_once(commands, new_database, amqp_url):
    db, wrong = await new_database("sqlite"), amqp_url.replace("guest:guest", "guest:hunter2")
    settings = {"service_token": NEW, "database_url": db.url, "router_address": f"127.0.0.1:{free_port()}"}
    worker = await commands.start("serve", "specialist-worker", **settings, amqp_url=wrong, chat_slot="hunter2")
    typo, refusal, ready = [json.loads(await worker.stderr.readline())["message"] for _ in range(3)]
    refusal, ready = sorted((refusal, ready))
    await asyncio.sleep(1.5)  # Two connections each try twice a second.
    worker.terminate()
    assert [json.loads(line)["message"] for line in (await ended(worker)).err.splitlines()] == ["draining", "stopped"]
    assert typo == "ROOMY_CHAT_SLOT is not a setting, and has no effect. Did you mean ROOMY_CHAT_SLOTS?"
    assert ready.startswith("ready")
    assert refusal == "RabbitMQ refused the login. Check the user and password in ROOMY_AMQP_URL."
