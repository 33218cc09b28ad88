"""Authors who keep asking, and who behave as a careful client does when a request fails."""

import asyncio
import itertools
import random
import re
from contextlib import aclosing, suppress
from dataclasses import dataclass, field

import httpx
import orjson

from tests.support.author import Author, Chat, Events
from tests.support.chat import FIVE, consulting, direct, specialist_of
from tests.support.provider import Reply


@dataclass
class Turn:
    number: int
    specialists: int
    stop_after: float | None
    workspace_id: str
    run_id: str | None = None
    seen: Events = field(default_factory=Events)

    @property
    def question(self):
        return f"Question {self.number} for {self.specialists} specialists?"


def answer_to(number):
    return f"Answer {number}: " + "word " * 30 + "end."


def script(request):
    number, specialists = map(int, re.findall(r"Question (\d+) for (\d) specialists", request.last)[-1])
    if request.schema_name == "chat_supervisor":
        reply = consulting(*FIVE[:specialists]) if specialists else direct(answer_to(number))
        text = orjson.dumps(reply).decode()
    else:
        text = f"Opinion of {name}. " * 6 if (name := specialist_of(request)) else answer_to(number)
    return Reply(text, chunk_size=30, delay=0.1)


class Traffic:
    def __init__(self, urls, seed):
        self.turns, self._urls = [], urls
        self._random, self._numbers = random.Random(seed), itertools.count()

    async def keep_asking(self, chat, enough):
        """One turn after another in this conversation, through either gateway, until `enough()`."""
        clients = [Author(url, chat.author.token) for url in self._urls]
        for client in clients:
            client.timeout = httpx.Timeout(6)  # a live gateway speaks every two seconds
        while not enough():
            draw = self._random
            stop_after = draw.uniform(0, 1.5) if draw.random() < 0.1 else None
            turn = Turn(next(self._numbers), draw.choice([0, 0, 0, 1, 3, 5]), stop_after, chat.author.workspace_id)
            self.turns.append(turn)
            clients.reverse()
            async with asyncio.timeout(300):
                await self._take(turn, chat, clients)
        for client in clients:
            await client.aclose()

    async def _take(self, turn, chat, clients):
        def send(client):
            return Chat(client, chat.novel_id, chat.id).post(turn.question, key=f"turn-{turn.number}")

        turn.run_id = (await _until_accepted(clients, send))["run_id"]
        async with asyncio.TaskGroup() as group:
            group.create_task(_watch(turn, clients))
            if turn.stop_after is not None:
                await asyncio.sleep(turn.stop_after)
                await _until_accepted(clients, lambda client: client.post(f"/runs/{turn.run_id}/cancel"))


async def _until_accepted(clients, request):
    for client in itertools.cycle(clients):
        with suppress(httpx.TransportError):
            reply = await request(client)
            if reply.status_code == 202:
                return reply.json()
            assert reply.status_code == 503, f"{reply.status_code} {reply.text}"
        await asyncio.sleep(0.2)


async def _watch(turn, clients):
    for client in itertools.cycle(clients):
        with suppress(httpx.TransportError):
            async with aclosing(client.events(turn.run_id, turn.seen[-1]["id"] if turn.seen else None)) as events:
                async for event in events:
                    turn.seen.append(event)
        if turn.seen.ended:
            return
        await asyncio.sleep(0.2)
