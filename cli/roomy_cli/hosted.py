"""One service of a hosted Roomy: what `roomy serve` runs."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module

from roomy_cli.logs import JsonLines, log_to_stderr
from roomy_cli.process import ProcessSettings, database, queue, require_port
from roomy_core.migrations import require_schema

log = logging.getLogger(__name__)

# The package, its settings class, and whether it uses the queue. Only the one that is served gets imported.
_SERVICES = {
    "gateway": ("roomy_gateway", "GatewaySettings", False),
    "orchestrator": ("roomy_orchestrator", "OrchestratorSettings", True),
    "specialist-worker": ("roomy_worker", "WorkerSettings", True),
    "llm-router": ("roomy_router", "RouterSettings", False),
}


@asynccontextmanager
async def hosted(name: str) -> AsyncIterator[None]:
    package, settings_class, uses_queue = _SERVICES[name]
    process = ProcessSettings()
    process.require("database_url")
    if uses_queue:
        process.require("amqp_url")
    settings = getattr(import_module(f"{package}.settings"), settings_class)()
    log_to_stderr(JsonLines(name), process.log_level or "INFO")
    require_port(settings.host, settings.port, "Check ROOMY_HOST and ROOMY_PORT.")
    async with AsyncExitStack() as stack:
        db = await stack.enter_async_context(database(process))
        await require_schema(db)
        bus = [await stack.enter_async_context(queue(process))] if uses_queue else []
        port = await stack.enter_async_context(import_module(f"{package}.service").running(settings, db, *bus))
        log.info("ready%s", f" on port {port}" if port else "")
        yield
