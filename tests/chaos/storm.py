"""Two replicas of every service under load, while a seeded schedule of faults plays out."""

import asyncio
import random
import signal
import time
from contextlib import AsyncExitStack

from roomy_core import ledger
from tests.chaos import audit
from tests.chaos.traffic import Traffic, script
from tests.support.author import eventually
from tests.support.chat import NOVEL
from tests.support.provider import ScriptedProvider
from tests.support.servers import create_database
from tests.support.stack import SERVICES, Hosted

EVERY_FAULT = [
    *((how, name) for how in ("kill", "pause") for name in SERVICES),
    *(("restart", name) for name in ("rabbitmq", "postgres")),
]


class Storm:
    def __init__(self, folder, postgres, rabbitmq, *, seed=1, lease=10, charging=True, prelude=""):
        self._folder, self._servers = folder, {"postgres": postgres, "rabbitmq": rabbitmq}
        self._seed, self._lease, self._charging, self._prelude = seed, lease, charging, prelude
        self._random, self._kills = random.Random(seed), []

    async def __aenter__(self):
        async with AsyncExitStack() as stack:
            self.provider = await stack.enter_async_context(ScriptedProvider())
            self.provider.script = script
            (routes := self._folder / "routes.toml").write_text(self.provider.routes())
            urls = await create_database(self._servers["postgres"].url), self._servers["rabbitmq"].url
            self.stack = Hosted(self._folder, routes, *urls, 2, credits=self._charging, lease_seconds=self._lease)
            for orchestrator in self.stack.processes["orchestrator"]:
                orchestrator.prelude = self._prelude
            await stack.enter_async_context(self.stack)
            await audit.query(self.stack.database_url, audit.WITNESS)
            self._novels = []
            for _ in range(4):
                author = await stack.enter_async_context(await self.stack.author())
                self._novels.append((author, await author.import_novel(NOVEL)))
                async with self.stack.db.write(author.workspace_id) as tx:
                    for amount in (3, 40, 100_000):
                        await ledger.grant(tx, amount)
            self.traffic = Traffic(self.stack.urls, self._seed)
            self._exit = stack.pop_all()
        return self

    async def __aexit__(self, *_):
        await self._exit.aclose()

    async def blow(self, faults, *, turns=0, authors=12, shuffle=True, log=lambda _: None):
        """Plays all the faults, again and again until `turns` have been asked. Then audits, and returns the figures."""

        async def play():
            while True:
                for how, name in self._random.sample(faults, len(faults)) if shuffle else faults:
                    await asyncio.sleep(self._random.uniform(0.1, 0.3) * self._lease)
                    log(f"{len(self.traffic.turns):5} turns: {how} {name}")
                    await getattr(self, f"_{how}")(name)
                if len(self.traffic.turns) >= turns:
                    return

        chats = [await author.new_chat(novel) for author, novel in self._novels for _ in range(authors // 4)]
        async with asyncio.TaskGroup() as group:
            playing = group.create_task(play())
            for chat in chats:
                group.create_task(self.traffic.keep_asking(chat, playing.done))
        await audit.audit_leftovers(self.stack, self._servers["rabbitmq"].url, self.provider)
        figures = await audit.audit(self.stack, self.traffic.turns, charging=self._charging)
        resumed = await audit.resumption_seconds(self.stack, self._kills)
        return figures | {"resumed after a kill": len(resumed), "slowest resumption": round(max(resumed, default=0), 1)}

    async def _kill(self, name):
        process = self._random.choice(self.stack.processes[name])
        await process.stop()
        if name == "orchestrator":
            self._kills.append((process.port, time.time()))
        await process.start()
        if name == "orchestrator":
            # Its turns move before the next fault, so that the time they took is this fault's alone.
            await asyncio.sleep(self._lease)

    async def _pause(self, name):
        process = self._random.choice(self.stack.processes[name])
        process.pause()
        await asyncio.sleep(self._lease + 3)
        process.resume()

    async def _restart(self, name):
        await asyncio.to_thread(self._servers[name].shut_down)
        if name == "rabbitmq":
            await eventually(self._direct_answer_since(len(self.traffic.turns)), 120)
        await asyncio.sleep(1)
        await asyncio.to_thread(self._servers[name].start)

    def _direct_answer_since(self, first):
        """Direct answers must go on while the broker is down."""
        turns = self.traffic.turns
        return lambda: any(not t.specialists and t.seen.ended and t.seen.outcome == "success" for t in turns[first:])

    async def _roll(self, name):
        for process in self.stack.processes[name]:
            await process.restart(signal.SIGTERM)
            await asyncio.sleep(1.5)  # a rollout waits for readiness, and clients reconnect within a second
