"""The queue on RabbitMQ. It connects in the background and for ever: a broker that is down stops no service."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import get_args

import aio_pika
from aio_pika import exceptions
from aio_pika.abc import AbstractChannel, AbstractConnection, AbstractIncomingMessage, AbstractQueue
from prometheus_client import Counter, Gauge
from pydantic import ValidationError

from roomy_core.bus import JobHandler, JobMessage, Lane, Notice
from roomy_core.errors import Unavailable
from roomy_core.ids import new_id
from roomy_core.tasks import finish, meanwhile

log = logging.getLogger(__name__)

DEAD_LETTERS = "roomy.dead"
_PUBLISH_SECONDS = 5
_RECONNECT_SECONDS = 0.5
_DEPTH_SECONDS = 10

_CONNECTED = Gauge("roomy_broker_connected", "1 while this connection to RabbitMQ is in use", ["link"])
_DEPTH = Gauge("roomy_queue_messages", "Messages that wait in a queue; every replica reports the same", ["queue"])
_IN_HAND = Gauge("roomy_jobs_in_hand", "Jobs that this worker is running", ["lane"])
_SLOTS = Gauge("roomy_job_slots", "Jobs that this worker can run at once", ["lane"])
_UNCONFIRMED = Counter("roomy_jobs_unconfirmed", "Jobs that the broker refused, or did not confirm in time")
_REJECTED = Counter("roomy_jobs_rejected", "Deliveries that were unreadable, or whose handler crashed")


def queue_name(lane: Lane) -> str:
    return f"roomy.jobs.{lane}"


def stored_message(job: JobMessage) -> aio_pika.Message:
    return aio_pika.Message(
        job.model_dump_json().encode(),
        content_type="application/json",
        delivery_mode=aio_pika.DeliveryMode.PERSISTENT,
        message_id=new_id(),
    )


def what_is_wrong(error: Exception) -> str:
    """With a connection. The library's own message may quote the URL, so only its kind is used."""
    if isinstance(error, exceptions.AuthenticationError | exceptions.ProbableAuthenticationError):
        return "RabbitMQ refused the login. Check the user and password in ROOMY_AMQP_URL."
    remedy = "Check that it is up, and the host, port and virtual host in ROOMY_AMQP_URL."
    return f"RabbitMQ is out of reach ({type(error).__name__}). {remedy}"


async def declare_dead_letters(channel: AbstractChannel) -> AbstractQueue:
    # Listing a letter counts as a delivery, and RabbitMQ 4 would drop it after twenty.
    return await channel.declare_queue(
        DEAD_LETTERS,
        durable=True,
        arguments={"x-queue-type": "quorum", "x-max-length": 10_000, "x-delivery-limit": 1_000_000},
    )


async def _declare(channel: AbstractChannel, lane: Lane) -> AbstractQueue:
    await declare_dead_letters(channel)
    # Each of these has a different default in RabbitMQ 3 and 4.
    return await channel.declare_queue(
        queue_name(lane),
        durable=True,
        arguments={
            "x-queue-type": "quorum",
            "x-delivery-limit": 5,
            "x-dead-letter-exchange": "",
            "x-dead-letter-routing-key": DEAD_LETTERS,
            "x-dead-letter-strategy": "at-least-once",
            "x-overflow": "reject-publish",
            "x-max-length": 100_000,
        },
    )


class RabbitBus:
    def __init__(self, url: str) -> None:
        self._url = url
        self._publisher: asyncio.Task[None] | None = None
        self._can_publish = asyncio.Event()
        self._jobs: AbstractChannel
        self._notices: AbstractChannel

    async def publish(self, lane: Lane, job: JobMessage) -> None:
        self._start_publisher()
        try:
            async with asyncio.timeout(_PUBLISH_SECONDS):
                await self._can_publish.wait()
                await _uncancelled(self._jobs.default_exchange.publish(stored_message(job), queue_name(lane)))
        except Exception as error:
            _UNCONFIRMED.inc()
            raise Unavailable("broker_unavailable", "RabbitMQ did not confirm the job.") from error

    async def notify(self, inbox: str, notice: Notice) -> None:
        message = aio_pika.Message(notice.model_dump_json().encode())
        if self._can_publish.is_set():
            with suppress(Exception):
                async with asyncio.timeout(1):
                    await _uncancelled(self._notices.default_exchange.publish(message, inbox, mandatory=False))

    @asynccontextmanager
    async def consume(self, handler: JobHandler, slots: Mapping[Lane, int], drain: float) -> AsyncIterator[None]:
        in_hand: set[asyncio.Task[None]] = set()
        # Prefetch alone would not do: jobs from before a reconnection are still running.
        free = {lane: asyncio.Semaphore(count) for lane, count in slots.items()}
        subscriptions: dict[Lane, tuple[AbstractQueue, str]] = {}
        draining = False
        for lane, count in slots.items():
            _SLOTS.labels(lane).set(count)
            _IN_HAND.labels(lane)

        async def on_message(lane: Lane, message: AbstractIncomingMessage) -> None:
            # The job gets its own task, because aio-pika cancels this one when the channel closes.
            task = asyncio.create_task(_handle(message, handler, lane, free[lane]))
            in_hand.add(task)
            task.add_done_callback(in_hand.discard)

        async def subscribe(connection: AbstractConnection) -> None:
            channel = await connection.channel(publisher_confirms=False)
            for lane, count in slots.items():
                await channel.set_qos(prefetch_count=count)
                queue = await _declare(channel, lane)
                if not draining:
                    subscriptions[lane] = queue, await queue.consume(partial(on_message, lane))
            await _until_lost("jobs", channel)

        self._start_publisher()
        async with meanwhile(self._stay_connected("jobs", subscribe)):
            try:
                yield
            finally:
                draining = True
                for queue, tag in list(subscriptions.values()):
                    with suppress(Exception):
                        await _uncancelled(queue.cancel(tag, timeout=2))
                await finish(in_hand, drain)

    @asynccontextmanager
    async def listen(self, inbox: str, handler: Callable[[Notice], None]) -> AsyncIterator[None]:
        async def on_message(message: AbstractIncomingMessage) -> None:
            with suppress(ValidationError):
                handler(Notice.model_validate_json(message.body))

        async def subscribe(connection: AbstractConnection) -> None:
            channel = await connection.channel(publisher_confirms=False)
            queue = await channel.declare_queue(inbox, exclusive=True, arguments={"x-max-length": 10_000})
            await queue.consume(on_message, no_ack=True)
            await _until_lost("notices", channel)

        self._start_publisher()
        async with meanwhile(self._stay_connected("notices", subscribe)):
            yield

    async def close(self) -> None:
        if self._publisher:
            await finish({self._publisher})

    def _start_publisher(self) -> None:
        # On its own connection, because a broker's alarm blocks those that publish, acknowledgements included.
        if not self._publisher:
            self._publisher = asyncio.create_task(self._stay_connected("publisher", self._open_for_publishing))

    async def _open_for_publishing(self, connection: AbstractConnection) -> None:
        self._jobs = await connection.channel(on_return_raises=True)
        self._notices = await connection.channel(publisher_confirms=False)
        depths = await connection.channel(publisher_confirms=False)
        for lane in get_args(Lane):
            await _declare(self._jobs, lane)
        async with meanwhile(_count_messages(depths)):
            self._can_publish.set()
            try:
                await _until_lost("publisher", self._jobs, self._notices, depths)
            finally:
                self._can_publish.clear()

    async def _stay_connected(self, link: str, use: Callable[[AbstractConnection], Awaitable[None]]) -> None:
        async def session() -> None:
            async with await aio_pika.connect(self._url, timeout=5, heartbeat=15) as connection:
                await use(connection)

        _CONNECTED.labels(link)
        while True:
            try:
                await _uncancelled(session())
            except Exception as error:
                log.warning(what_is_wrong(error))
            await asyncio.sleep(_RECONNECT_SECONDS)


async def _handle(message: AbstractIncomingMessage, handler: JobHandler, lane: Lane, free: asyncio.Semaphore) -> None:
    try:
        job = JobMessage.model_validate_json(message.body)
    except ValidationError:
        _REJECTED.inc()
        log.error("an unreadable job went to %s", DEAD_LETTERS)
        settle = message.reject(requeue=False)
    else:
        try:
            async with free:
                with _IN_HAND.labels(lane).track_inprogress():
                    await handler(job)
        except Exception:
            _REJECTED.inc()
            log.exception("job %s failed and goes back to its queue", job.job_id)
            await asyncio.sleep(1)
            settle = message.reject(requeue=True)
        else:
            settle = message.ack()
    # If the channel has gone the job is delivered again, and its row says that there is nothing to do.
    with suppress(Exception):
        await _uncancelled(settle)


async def _count_messages(channel: AbstractChannel) -> None:
    """If a queue is missing the broker closes the channel, and the next connection declares it again."""
    while True:
        for name in (*map(queue_name, get_args(Lane)), DEAD_LETTERS):
            queue = await channel.declare_queue(name, passive=True)
            _DEPTH.labels(name).set(queue.declaration_result.message_count or 0)
        await asyncio.sleep(_DEPTH_SECONDS)


async def _until_lost(link: str, *channels: AbstractChannel) -> None:
    """Returns when a channel closes, or the broker cancels a consumer because its queue was deleted."""
    lost = asyncio.Event()
    for channel in channels:
        channel.close_callbacks.add(lambda *_: lost.set())
        underlay = await channel.get_underlay_channel()
        underlay.on_consumer_cancel_callbacks.add(lambda *_: lost.set())
    log.info("connected to RabbitMQ (%s)", link)
    with _CONNECTED.labels(link).track_inprogress():
        await lost.wait()


async def _uncancelled(operation: Awaitable[object]) -> None:
    """aiormq reports a closed channel by cancelling the operation, which must not pass for our own cancellation."""
    try:
        await operation
    except asyncio.CancelledError:
        task = asyncio.current_task()
        if task and task.cancelling():
            raise
        raise ConnectionError("the channel has closed") from None
