"""The database, the queue and ports, opened so that a wrong setting is refused in words that name it."""

import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from pydantic import AmqpDsn, ValidationError

from roomy_cli.settings import ProcessSettings
from roomy_core.bus import Bus, LocalBus
from roomy_core.db import Database
from roomy_core.errors import Invalid, Unavailable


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
            if isinstance(cause, FileNotFoundError):
                reason = "a certificate, key or socket that the URL names is missing"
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
