"""One service of a hosted Roomy: what `roomy serve` runs."""

import asyncio
import gc
import logging
import os
import signal
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from importlib import import_module

from roomy_cli.connections import database, queue, require_port
from roomy_cli.logs import JsonLines, log_to_stderr
from roomy_cli.probes import Probes
from roomy_cli.retention import keep_calls_for
from roomy_cli.settings import HostedSettings
from roomy_cli.variables import unknown_variables
from roomy_cli.vitals import watch_database, watch_process
from roomy_core.db import Database
from roomy_core.errors import Invalid, Unavailable
from roomy_core.migrations import require_schema
from roomy_core.tasks import meanwhile

log = logging.getLogger(__name__)

# The package, its settings class, and whether it uses the queue. Only the one that is served gets loaded.
_SERVICES = {
    "gateway": ("roomy_gateway", "GatewaySettings", False),
    "orchestrator": ("roomy_orchestrator", "OrchestratorSettings", True),
    "specialist-worker": ("roomy_worker", "WorkerSettings", True),
    "llm-router": ("roomy_router", "RouterSettings", False),
}
_RETRY_SECONDS = 1


@asynccontextmanager
async def hosted(name: str) -> AsyncIterator[None]:
    package, settings_class, uses_queue = _SERVICES[name]
    process = HostedSettings()
    process.require("database_url")
    if uses_queue:
        process.require("amqp_url")
    settings = getattr(import_module(f"{package}.settings"), settings_class)()
    for only_for_one in ("personal", "solo", "trial"):
        if getattr(settings, only_for_one, False):
            raise Invalid("bad_setting", f"ROOMY_{only_for_one.upper()} is only for `roomy up`. Unset it.")
    log_to_stderr(JsonLines(name), process.log_level or "INFO")
    for remark in unknown_variables():
        log.warning(remark)
    private = process.metrics_host or settings.host, process.metrics_port
    require_port(*private, "Check ROOMY_METRICS_HOST and ROOMY_METRICS_PORT.")
    probes = Probes()
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        await enter(probes.listening(*private))
        require_port(settings.host, settings.port, "Check ROOMY_HOST and ROOMY_PORT.")
        with _nothing_to_drain():
            db = await enter(_migrated_database(process))
        bus = [await enter(queue(process))] if uses_queue else []
        service = import_module(f"{package}.service")
        await enter(meanwhile(watch_process()))
        await enter(meanwhile(watch_database(db)))
        if name == "llm-router" and process.call_retention_days:
            await enter(meanwhile(keep_calls_for(db, process.call_retention_days)))
        port = await enter(service.running(settings, db, *bus))
        probes.ready = True
        log.info("ready; metrics on port %d%s", probes.port, f", service on port {port}" if port else "")
        try:
            yield
        finally:
            probes.ready = False


@asynccontextmanager
async def _migrated_database(process: HostedSettings) -> AsyncIterator[Database]:
    """A new release's pods start beside its migration, and wait for it."""
    deadline = time.monotonic() + process.start_wait_seconds
    reported = None
    async with AsyncExitStack() as stack:
        while True:
            try:
                db = await stack.enter_async_context(database(process))
                await require_schema(db)
                break
            except Unavailable as error:
                if time.monotonic() >= deadline:
                    raise
                if error.code != reported:
                    log.warning("waiting to start: %s", error)
                reported = error.code
            await stack.aclose()
            gc.collect()  # It is off until the service has started.
            await asyncio.sleep(_RETRY_SECONDS)
        yield db


@contextmanager
def _nothing_to_drain() -> Iterator[None]:
    """A signal ends the process at once. Otherwise it would be acted on only after the wait."""
    numbers = (signal.SIGINT, signal.SIGTERM)
    handlers = [signal.signal(number, lambda received, _: os._exit(128 + received)) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)
