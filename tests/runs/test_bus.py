"""One contract for both queues."""

import asyncio

import aio_pika
import pytest
from prometheus_client import REGISTRY

from roomy_core.bus import JobMessage, LocalBus, Notice
from roomy_core.errors import Unavailable
from roomy_core.rabbit import DEAD_LETTERS, RabbitBus, queue_name
from tests.support.author import eventually
from tests.support.servers import free_port


@pytest.fixture(params=["local", "rabbit"])
async def bus(request):
    queue = LocalBus() if request.param == "local" else RabbitBus(request.getfixturevalue("amqp_url"))
    yield queue
    await queue.close()


def job(name):
    return JobMessage(workspace_id="bus", run_id="r", job_id=name, deadline=0, reply_to="inbox", traceparent="")


class Handler:
    def __init__(self):
        self.started, self.finished, self.gate = [], [], asyncio.Event()

    async def __call__(self, message):
        if message.workspace_id == "bus":  # other tests' leftovers aside
            self.started.append(message.job_id)
            await self.gate.wait()
            self.finished.append(message.job_id)


async def test_a_full_lane_holds_its_jobs_back_and_not_the_other_lanes(bus):
    handler = Handler()
    for number in range(4):
        await bus.publish("book", job(f"book{number}"))
    async with bus.consume(handler, {"book": 2, "chat": 1}, drain=5):
        await eventually(lambda: len(handler.started) == 2)
        await bus.publish("chat", job("chat"))
        await eventually(lambda: "chat" in handler.started)
        assert handler.started == ["book0", "book1", "chat"]
        handler.gate.set()
        await eventually(lambda: len(handler.finished) == 5)


async def test_draining_finishes_the_job_in_hand_and_leaves_the_rest(bus):
    first, second = Handler(), Handler()
    async with bus.consume(first, {"chat": 1}, drain=30):
        await bus.publish("chat", job("one"))
        await bus.publish("chat", job("two"))
        await eventually(lambda: first.started)
        asyncio.get_running_loop().call_later(0.2, first.gate.set)
    second.gate.set()
    async with bus.consume(second, {"chat": 1}, drain=5):
        await eventually(lambda: len(first.finished + second.finished) == 2)
    assert first.finished + second.finished == ["one", "two"]


async def test_a_notice_reaches_its_inbox_and_one_for_nobody_is_harmless(bus):
    heard = []

    async def notified():
        await bus.notify("roomy.inbox.nobody", Notice(run_id="r", job_id="lost"))
        await bus.notify("roomy.inbox.test", Notice(run_id="r", job_id="j", ended=True))
        return heard

    async with bus.listen("roomy.inbox.test", heard.append):
        await eventually(notified)
    assert {notice.job_id for notice in heard} == {"j"}


async def test_an_unreadable_job_becomes_a_dead_letter(amqp_url):
    bus = RabbitBus(amqp_url)
    handler = Handler()
    handler.gate.set()
    async with bus.consume(handler, {"chat": 1}, drain=5), await aio_pika.connect(amqp_url) as connection:
        await bus.publish("chat", job("good"))
        channel = await connection.channel()
        await channel.default_exchange.publish(aio_pika.Message(b"rubbish"), queue_name("chat"))
        dead = await channel.get_queue(DEAD_LETTERS)
        assert (await eventually(lambda: dead.get(fail=False, no_ack=True))).body == b"rubbish"
    await bus.close()
    assert handler.finished == ["good"]


async def test_publishing_without_a_broker_says_so(monkeypatch):
    monkeypatch.setattr("roomy_core.rabbit._PUBLISH_SECONDS", 0.2)
    bus = RabbitBus(f"amqp://127.0.0.1:{free_port()}/")
    before = REGISTRY.get_sample_value("roomy_jobs_unconfirmed_total")
    with pytest.raises(Unavailable):
        await bus.publish("chat", job("lost"))
    assert REGISTRY.get_sample_value("roomy_jobs_unconfirmed_total") == before + 1
    await bus.close()
