"""An installation of a test's own, whose routes it may change."""

from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.ids import new_id
from roomy_core.tables.calls import llm_calls
from roomy_core.tables.schema import now
from tests.support.author import Author
from tests.support.provider import ScriptedProvider


@asynccontextmanager
async def operating(db, folder, routes=None, **settings):
    """Yields an operator. `await operator.guest()` gives an author in another workspace."""
    if routes:
        settings["routes"] = folder / "routes.toml"
        settings["routes"].write_text(routes)
    async with AsyncExitStack() as stack:
        url = await stack.enter_async_context(together(db, LocalBus(), **{"runs_per_minute": 0} | settings))

        async def join(operator=False):
            return await stack.enter_async_context(await Author.create(url, db, operator=operator))

        operator = await join(operator=True)
        operator.guest, operator.db = join, db
        yield operator


async def record_calls(db, workspace_id, *calls):
    """Past attempts, each given by how it differs from a usual one."""
    usual = {"scope": "chat", "name": "test", "role": "supervisor", "provider": "lab", "model": "scripted"}
    usual |= {"status": "completed", "fallback": False, "input_tokens": 100, "cost_usd": 0.25}
    usual |= {"first_text_ms": 100, "latency_ms": 1000, "started_at": now()}
    async with db.write(workspace_id) as tx:
        await tx.add(llm_calls, *({"id": new_id(), "call_id": new_id()} | usual | call for call in calls))


@pytest.fixture
async def spare():
    """A second provider, independent of `provider`."""
    async with ScriptedProvider() as server:
        yield server


@pytest.fixture
async def install(new_database, dialect, tmp_path):
    """`await install(routes, **settings)` starts Roomy on a new database, and gives its operator."""
    async with AsyncExitStack() as stack:

        async def start(routes=None, **settings):
            return await stack.enter_async_context(operating(await new_database(dialect), tmp_path, routes, **settings))

        yield start
