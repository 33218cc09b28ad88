import json

import aio_pika

from roomy_core.bus import JobMessage
from roomy_core.rabbit import RabbitBus, declare_dead_letters, queue_name
from tests.support.author import eventually
from tests.support.command import one_error
from tests.support.servers import free_port


async def test_dead_letters_are_listed_requeued_and_purged(commands, amqp_url):
    commands.settings["amqp_url"] = amqp_url
    bus = RabbitBus(amqp_url)
    job = JobMessage(workspace_id="w", run_id="r", job_id="poison", deadline=0, reply_to="inbox", traceparent="")
    await bus.publish("book", job)
    await bus.close()
    async with await aio_pika.connect(amqp_url) as connection:
        channel = await connection.channel()
        book = await channel.get_queue(queue_name("book"))

        async def holds(count):
            return (await declare_dead_letters(channel)).declaration_result.message_count == count

        async def next_job():
            return await eventually(lambda: book.get(fail=False))

        await (await declare_dead_letters(channel)).purge()
        await book.purge()
        for body in (job.model_dump_json().encode(), b"Vittoria killed him"):
            await channel.default_exchange.publish(aio_pika.Message(body), book.name)
            await (await next_job()).reject()
        await eventually(lambda: holds(2))

        listed = (await commands.run("dead-letters")).out
        assert "Vittoria" not in listed
        assert {
            (each["queue"], each["reason"], each.get("job_id")) for each in map(json.loads, listed.splitlines())
        } == {
            (book.name, "rejected", "poison"),
            (book.name, "unreadable", None),
        }
        await eventually(lambda: holds(2))

        assert (await commands.run("dead-letters", "requeue")).out == "Requeued 1. Left 1 that no worker can read.\n"
        back = await next_job()
        await back.ack()
        assert JobMessage.model_validate_json(back.body) == job
        await eventually(lambda: holds(1))

        assert (await commands.run("dead-letters", "purge")).out == "Purged 1.\n"
        assert await holds(0)


async def test_an_absent_broker_is_one_line_without_the_password(commands):
    line = one_error(await commands.run("dead-letters", amqp_url=f"amqp://roomy:hunter2@127.0.0.1:{free_port()}/"))
    assert "broker_unavailable" in line
    assert "hunter2" not in line
