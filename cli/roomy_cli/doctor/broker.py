import asyncio

import aio_pika
from aio_pika import exceptions

from roomy_cli.doctor.findings import Finding
from roomy_cli.settings import ProcessSettings
from roomy_core.rabbit import queue_name, what_is_wrong

_SECONDS = 10


async def check_broker(settings: ProcessSettings, *, hosted: bool) -> Finding:
    if not settings.amqp_url:
        if hosted:
            return Finding("warn", "broker", "Not checked. Set ROOMY_AMQP_URL, or run this in an orchestrator's pod.")
        return Finding("ok", "broker", "None is needed: the queue is in Roomy's own process.")
    try:
        async with asyncio.timeout(_SECONDS), await aio_pika.connect(settings.amqp_url.get_secret_value()) as link:
            workers = await _workers(await link.channel())
    except Exception as error:
        return Finding("FAIL", "broker", what_is_wrong(error))
    if not workers:
        return Finding("warn", "broker", "RabbitMQ answers, but no worker is listening. Start a specialist-worker.")
    return Finding("ok", "broker", f"RabbitMQ answers. Workers listening: {workers}.")


async def _workers(channel: aio_pika.abc.AbstractChannel) -> int:
    try:
        queue = await channel.declare_queue(queue_name("chat"), passive=True)
    except exceptions.ChannelNotFoundEntity:
        return 0
    return queue.declaration_result.consumer_count or 0
