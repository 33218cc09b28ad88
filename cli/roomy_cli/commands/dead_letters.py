import json
import logging
from typing import Annotated, Literal

import typer

from roomy_cli.failures import reported


def dead_letters(action: Annotated[Literal["list", "requeue", "purge"], typer.Argument()] = "list") -> None:
    """List, requeue or purge the jobs that RabbitMQ gave up on.

    It uses ROOMY_AMQP_URL. `list` prints a line of JSON for each and changes nothing.
    """
    from roomy_cli.dead_letters import dead_letter_queue, describe, letters, requeue
    from roomy_cli.process import run

    logging.disable()  # The client library would log a failure that is also reported here.
    lines = []

    async def act() -> None:
        async with dead_letter_queue() as queue:
            if action == "list":
                lines.extend([json.dumps(describe(letter)) async for letter in letters(queue)])
            elif action == "requeue":
                lines.append("Requeued {}. Left {} that no worker can read.".format(*await requeue(queue)))
            else:
                lines.append(f"Purged {(await queue.purge()).message_count}.")

    with reported():
        run(act())
        for line in lines:
            print(line)
