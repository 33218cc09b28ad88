"""What the commands that run Roomy's own code share: settings, connections, the event loop and signals."""

import asyncio
import gc
import logging
import os
import signal
import socket
from collections.abc import AsyncIterator, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Literal

import uvloop
from pydantic import AmqpDsn, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings

from roomy_core.bus import Bus, LocalBus
from roomy_core.db import Database
from roomy_core.errors import Invalid, Unavailable
from roomy_core.settings import ServiceSettings

log = logging.getLogger(__name__)


class ProcessSettings(BaseSettings):
    model_config = ServiceSettings.model_config

    database_url: SecretStr | None = None
    database_pool: int = Field(8, ge=1)
    amqp_url: SecretStr | None = None
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] | None = None

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, level: str | None) -> str | None:
        return level and level.upper()

    def require(self, name: Literal["database_url", "amqp_url"]) -> None:
        if getattr(self, name) is None:
            raise Invalid("bad_setting", f"ROOMY_{name.upper()} is not set.")


def run(main: Coroutine[Any, Any, None]) -> None:
    try:
        uvloop.run(main)
    except ValidationError as error:
        if not error.title.endswith("Settings"):
            raise
        raise Invalid("bad_setting", " ".join(map(_about_setting, error.errors()))) from None


def _about_setting(problem: Any) -> str:
    cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if not problem["loc"]:
        return f"{cause}."
    name = f"ROOMY_{problem['loc'][0].upper()}"
    return f"{name} is not set." if problem["type"] == "missing" else f"{name}: {cause}."


@asynccontextmanager
async def database(settings: ProcessSettings, default_url: str = "") -> AsyncIterator[Database]:
    """A database that has answered once."""
    url = settings.database_url.get_secret_value() if settings.database_url else default_url
    db = Database(url, pool_size=settings.database_pool)
    try:
        try:
            await (await db.engine.connect()).close()
        except Exception as error:
            cause = getattr(error, "orig", error)
            # A URL that does not parse is quoted in the message, password and all.
            reason = "the URL is malformed" if isinstance(cause, ValueError) else str(cause) or type(cause).__name__
            which = "ROOMY_DATABASE_URL" if settings.database_url else url
            raise Unavailable("database_unavailable", f"Cannot open the database at {which}: {reason}.") from None
        yield db
    finally:
        await db.close()


@asynccontextmanager
async def queue(settings: ProcessSettings) -> AsyncIterator[Bus]:
    if settings.amqp_url is None:
        yield LocalBus()
        return
    url = settings.amqp_url.get_secret_value()
    # The bus connects in the background and keeps trying, so a malformed URL would otherwise look like an outage.
    try:
        AmqpDsn(url)
    except ValidationError:
        raise Invalid("bad_setting", "ROOMY_AMQP_URL must look like amqp://user:password@host:5672/.") from None
    from roomy_core.rabbit import RabbitBus

    bus = RabbitBus(url)
    try:
        yield bus
    finally:
        await bus.close()


def require_port(host: str, port: int, remedy: str) -> None:
    """Checked before anything starts, so that a refused start has touched no run."""
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "no such address"
        raise Unavailable("port_unavailable", f"Cannot listen on {host}:{port}: {reason}. {remedy}") from None


async def until_signal(service: AbstractAsyncContextManager[object]) -> None:
    """Keeps the service open until SIGINT or SIGTERM. A second signal does not wait for the drain."""
    stop = asyncio.Event()

    def on_signal(number: int) -> None:
        if stop.is_set():
            os._exit(128 + number)
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, on_signal, number)
    async with service:
        # What is loaded by now lives as long as the process, so collections need not visit it again.
        gc.freeze()
        gc.enable()
        await stop.wait()
        log.info("draining")
    log.info("stopped")
