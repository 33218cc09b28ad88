"""The event loop and the signals of a command that runs Roomy's own code."""

import asyncio
import gc
import logging
import os
import signal
from collections.abc import Coroutine
from contextlib import AbstractAsyncContextManager
from typing import Any

import uvloop
from pydantic import ValidationError

from roomy_core.errors import Invalid

log = logging.getLogger(__name__)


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


def start_collecting() -> None:
    """Call once the services have started."""
    # What is loaded by now lives as long as the process, so collections need not visit it again.
    gc.freeze()
    # At the usual 700, loading one large World sets off a full collection, which holds up every stream.
    gc.set_threshold(10_000)
    gc.enable()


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
        start_collecting()
        await stop.wait()
        log.info("draining")
    log.info("stopped")
