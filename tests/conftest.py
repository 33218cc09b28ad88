import os
import signal
from contextlib import AsyncExitStack
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.db import Database
from roomy_core.migrations import migrate
from tests.support import servers
from tests.support.author import Author
from tests.support.command import Commands
from tests.support.provider import ScriptedProvider

settings.register_profile(
    "roomy", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("roomy")

# Started as a background job, the suite would pass on an ignored Ctrl-C to the commands that it tests.
signal.signal(signal.SIGINT, signal.default_int_handler)

# A developer's own keys and settings must not reach the services under test.
for name in list(os.environ):
    if name.endswith("_API_KEY") or (name.startswith(("ROOMY_", "OTEL_")) and not name.startswith("ROOMY_TEST_")):
        del os.environ[name]


@pytest.fixture(scope="session")
def test_data():
    """Real novels and documents, which are not part of the project."""
    if not os.environ.get("ROOMY_TEST_DATA"):
        pytest.skip("ROOMY_TEST_DATA is not set")
    return Path(os.environ["ROOMY_TEST_DATA"])


@pytest.fixture(scope="session")
def postgres_server():
    with servers.postgres() as url:
        yield url


@pytest.fixture(scope="session")
def amqp_url():
    with servers.rabbitmq() as url:
        yield url


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def dialect(request):
    return request.param


@pytest.fixture(scope="session")
async def new_database(request, tmp_path_factory):
    """`await new_database(dialect)` gives a migrated database; its URL is `.url`."""
    async with AsyncExitStack() as stack:

        async def create(dialect):
            url = f"sqlite:///{tmp_path_factory.mktemp('db')}/roomy.db"
            if dialect == "postgres":
                url = await servers.create_database(request.getfixturevalue("postgres_server"))
            db = Database(url)
            db.url = url
            stack.push_async_callback(db.close)
            await migrate(db)
            return db

        yield create


@pytest.fixture(scope="session")
async def db(new_database, dialect):
    return await new_database(dialect)


@pytest.fixture(scope="session")
async def provider_server():
    async with ScriptedProvider() as server:
        yield server


@pytest.fixture
async def provider(provider_server):
    """The model behind `roomy`, with the default script and no requests yet."""
    provider_server.reset()
    yield provider_server
    provider_server.reset()


@pytest.fixture(scope="session")
def routes_file(provider_server, tmp_path_factory):
    path = tmp_path_factory.mktemp("routes") / "routes.toml"
    path.write_text(provider_server.routes())
    return path


@pytest.fixture(scope="session")
async def roomy(db, routes_file):
    """The URL of all four services, running in this process on each kind of database in turn."""
    async with together(db, LocalBus(), runs_per_minute=0, routes=routes_file) as url:
        yield url


@pytest.fixture
async def author(roomy, db):
    async with await Author.create(roomy, db) as client:
        yield client


@pytest.fixture
async def stranger(roomy, db):
    """An author in another workspace."""
    async with await Author.create(roomy, db) as client:
        yield client


@pytest.fixture
async def commands(tmp_path):
    async with Commands(tmp_path / "data") as commands:
        yield commands
