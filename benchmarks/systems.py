"""Roomy as shipped, and the reference stack, each ready to answer turns on a novel."""

import itertools
import os
import time
import uuid
from collections import deque
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from benchmarks import load, peers
from benchmarks.provider import CONSULT
from tests.support.servers import create_database
from tests.support.stack import Hosted, Up

QUESTIONS = [
    "Why does she refuse the first proposal of marriage?",
    "What does the letter reveal about the officer's past?",
    "How does the mother behave at the ball?",
    "Who pays the debts, and why is it kept secret?",
    "What happens when the sister falls ill after riding in the rain?",
    "How does the father treat his youngest daughters?",
    "What changes her opinion during the visit to the estate?",
]


def novel_file(name):
    folder = os.environ.get("ROOMY_TEST_DATA")
    if not folder:
        raise SystemExit("Set ROOMY_TEST_DATA to the folder that holds novels/.")
    return Path(folder) / "novels" / name


def routes_file(folder, provider_url):
    (path := folder / "routes.toml").write_text(
        f'[providers.lab]\nkind = "openai-compatible"\nbase_url = "{provider_url}"\ncontext_window = 128000\n'
        'slots = 2000\n[scopes.default]\nprimary = "lab/scripted"\n'
    )
    return path


class Authors:
    """Takes turns in the conversation that has been idle longest, so that histories grow as they do in use.

    Use one of the two kinds of turn only: the provider also finds its word for "consult" in a history.
    """

    def __init__(self, http, conversations):
        self._http, self._idle, self._questions = http, deque(conversations), itertools.cycle(QUESTIONS)

    async def direct(self):
        return await self._turn(next(self._questions))

    async def with_specialists(self):
        return await self._turn(f"{next(self._questions)} {CONSULT}")

    async def _turn(self, text):
        conversation = self._idle.popleft()
        try:
            return await self.ask(conversation, {"text": text}, time.perf_counter())
        finally:
            self._idle.append(conversation)


class RoomyAuthors(Authors):
    async def ask(self, chat, body, began):
        api, headers = f"{chat.author.url}/api/v1", {"Authorization": f"Bearer {chat.author.token}"}
        keyed = headers | {"Idempotency-Key": uuid.uuid4().hex}
        async with self._http.post(f"{api}{chat.path}/messages", json=body, headers=keyed) as accepted:
            assert accepted.status == 202, await accepted.text()
            run_id = (await accepted.json())["run_id"]
        async with self._http.get(f"{api}/runs/{run_id}/events", headers=headers) as events:
            return await load.first_word(events, began, b"RUN_FINISHED")


class PeerAuthors(Authors):
    async def ask(self, thread_url, body, began):
        async with self._http.post(thread_url, json=body) as events:
            return await load.first_word(events, began, b"RUN_FINISHED")


class Roomy:
    def __init__(self, stack, http, novels):
        self.stack, self._http, self.novels = stack, http, novels
        self.processes = {process.name.removesuffix("-0"): process.handle for process in stack.everything}

    async def authors(self, conversations):
        owners = itertools.islice(itertools.cycle(self.novels), conversations)
        self.chats = [await author.new_chat(novel) for author, novel in owners]
        return RoomyAuthors(self._http, self.chats)


class Reference:
    def __init__(self, url, http, processes):
        self._url, self._http, self.processes = url, http, processes

    async def authors(self, conversations):
        return PeerAuthors(self._http, [f"{self._url}/threads/{uuid.uuid4()}" for _ in range(conversations)])


@asynccontextmanager
async def roomy(folder, provider_url, novel, *, servers=None, workspaces=4, **settings):
    """`roomy up`, or with `servers` (PostgreSQL, RabbitMQ) the four services. Each workspace imports the novel."""
    routes = routes_file(folder, provider_url)
    if servers:
        stack = Hosted(folder, routes, await create_database(servers[0].url), servers[1].url, **settings)
    else:
        stack = Up(folder, routes, **settings)
    async with stack, load.session() as http, AsyncExitStack() as clients:
        authors = [await clients.enter_async_context(await stack.author()) for _ in range(workspaces)]
        yield Roomy(stack, http, [(a, await a.import_novel(novel.read_bytes(), novel.name)) for a in authors])


@asynccontextmanager
async def reference(folder, provider_url, postgres, context, *, through_litellm=True, workers=1):
    async with AsyncExitStack() as stack:
        processes, url, wire_format = {}, provider_url, "openai"
        if through_litellm:
            processes["litellm"], url = await stack.enter_async_context(peers.litellm(folder, url, rust=True))
            wire_format = "anthropic"
        database = await create_database(postgres.url)
        # Its tables are made by one process first, since two workers would race to do it.
        for count in sorted({1, workers}):
            running = peers.langgraph(folder, url, wire_format, database, context, workers=count)
            if count < workers:
                async with running:
                    continue
            processes["langgraph"], app_url = await stack.enter_async_context(running)
        yield Reference(app_url, await stack.enter_async_context(load.session()), processes)
