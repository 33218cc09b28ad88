from contextlib import AsyncExitStack

import pytest

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_gateway import service
from roomy_gateway.settings import GatewaySettings
from tests.support.author import Author, expect
from tests.support.reviews import Editor, problem
from tests.support.servers import free_port


@pytest.fixture
async def gateway(db):
    """`await gateway(**settings)` starts a gateway alone, and gives its URL."""
    async with AsyncExitStack() as stack:

        async def start(**settings):
            nobody = f"127.0.0.1:{free_port()}"
            given = {"service_token": "s" * 16, "port": 0, "orchestrator_address": nobody, "router_address": nobody}
            port = await stack.enter_async_context(service.running(GatewaySettings(**given | settings), db))
            return f"http://127.0.0.1:{port}"

        yield start


@pytest.fixture
async def colleague(author):
    """A plain member of the author's workspace, who came by invitation."""
    link = expect(await author.post("/workspace/invitations", json={}), 201)["url"]
    joined = await author.post(f"{author.url}/auth/join", json={"token": link.partition("#")[2], "name": "Bea"})
    async with Author(author.url, expect(joined, 201)["token"]) as client:
        client.member_id = (await client.read("/workspace/members"))["items"][1]["id"]
        yield client


@pytest.fixture(scope="module")
async def installation(new_database, dialect, routes_file, provider_server):
    """A database and services that no other module shares, for tests that make up rows or leave a mess."""
    db = await new_database(dialect)
    provider_server.script = editor = Editor()
    editor.problems = {"Anna hid": [problem("Anna hid the key")]}
    async with together(db, LocalBus(), runs_per_minute=0, routes=routes_file) as url:
        yield url, db
    provider_server.reset()
