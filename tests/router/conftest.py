from contextlib import AsyncExitStack
from unittest.mock import patch

import pytest

from roomy_core.errors import Unavailable
from tests.support.provider import ScriptedProvider
from tests.support.router import RouterUnderTest


@pytest.fixture(scope="session")
async def sqlite(new_database):
    return await new_database("sqlite")


@pytest.fixture
async def primary():
    async with ScriptedProvider() as server:
        yield server


@pytest.fixture
async def spare():
    async with ScriptedProvider() as server:
        yield server


@pytest.fixture
async def start(sqlite, tmp_path):
    """`await start(routes)` gives a running router, with a workspace of its own."""
    async with AsyncExitStack() as stack:

        async def start(routes=None, db=sqlite, **settings):
            if routes is not None:
                settings["routes"] = tmp_path / "routes.toml"
                settings["routes"].write_text(routes)
            return await stack.enter_async_context(RouterUnderTest.running(db, **settings))

        yield start


@pytest.fixture
async def router(start, primary, spare):
    return await start(primary.routes(spare))


@pytest.fixture
def outage():
    """Inside `with outage(db)`, the database gives no connection."""
    return lambda db: patch.object(db, "_connection", side_effect=Unavailable("database_unavailable", ""))
