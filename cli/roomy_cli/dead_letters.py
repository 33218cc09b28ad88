"""The jobs that RabbitMQ gave up delivering."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, get_args

import aio_pika
from aio_pika.abc import AbstractIncomingMessage, AbstractQueue
from pydantic import ValidationError

from roomy_cli.settings import ProcessSettings
from roomy_core.bus import JobMessage, Lane
from roomy_core.errors import Unavailable
from roomy_core.rabbit import declare_dead_letters, queue_name, stored_message, what_is_wrong


@asynccontextmanager
async def dead_letter_queue() -> AsyncIterator[AbstractQueue]:
    """Whatever is taken and not acknowledged goes back on leaving."""
    settings = ProcessSettings()
    settings.require("amqp_url")
    assert settings.amqp_url
    try:
        async with await aio_pika.connect(settings.amqp_url.get_secret_value(), timeout=10) as connection:
            yield await declare_dead_letters(await connection.channel(on_return_raises=True))
    except (aio_pika.AMQPException, OSError, ValueError) as error:
        raise Unavailable("broker_unavailable", what_is_wrong(error)) from None


async def letters(queue: AbstractQueue) -> AsyncIterator[AbstractIncomingMessage]:
    """Only those that were there at the start, so that a job which dies again is not requeued for ever."""
    for _ in range(queue.declaration_result.message_count or 0):
        if (letter := await queue.get(fail=False)) is None:
            return
        yield letter


def describe(letter: AbstractIncomingMessage) -> dict[str, object]:
    """Never the body itself: an unreadable one could hold anything."""
    job, death = _job(letter), _death(letter)
    return {
        "time": death["time"].isoformat() if "time" in death else None,
        "queue": death.get("queue"),
        "reason": death.get("reason") if job else "unreadable",
        **(job.model_dump(include={"workspace_id", "run_id", "job_id", "traceparent"}) if job else {}),
    }


async def requeue(queue: AbstractQueue) -> tuple[int, int]:
    """Returns how many went back, and how many were left because no worker could read them."""
    moved = left = 0
    async for letter in letters(queue):
        origin = _death(letter).get("queue")
        if (job := _job(letter)) and origin in map(queue_name, get_args(Lane)):
            await queue.channel.default_exchange.publish(stored_message(job), origin)
            await letter.ack()
            moved += 1
        else:
            left += 1
    return moved, left


def _job(letter: AbstractIncomingMessage) -> JobMessage | None:
    try:
        return JobMessage.model_validate_json(letter.body)
    except ValidationError:
        return None


def _death(letter: AbstractIncomingMessage) -> Any:
    deaths: Any = letter.headers.get("x-death") or [{}]
    return deaths[0]
