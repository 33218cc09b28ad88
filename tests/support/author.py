"""An author with a workspace of their own, using the public API."""

import asyncio
import inspect
import json
import secrets
from contextlib import aclosing, suppress

import httpx

from roomy_core.ids import new_id
from roomy_gateway.accounts.credentials import add_credential
from tests.support.accounts import found_workspace


def expect(response, status):
    assert response.status_code == status, f"{response.status_code} {response.text[:500]}"
    return response.json() if response.content else None


class Author(httpx.AsyncClient):
    """Paths are relative to /api/v1."""

    def __init__(self, url, token):
        super().__init__(base_url=f"{url}/api/v1", headers={"Authorization": f"Bearer {token}"}, timeout=60)
        self.url, self.token = url, token

    @classmethod
    async def create(cls, url, db, *, operator=False):
        author = cls(url, secrets.token_urlsafe())
        author.workspace_id = new_id()
        async with db.write(author.workspace_id) as tx:
            author.owner = await found_workspace(tx, "Test", new_id(), operator=operator)
            await add_credential(tx, author.owner.member_id, author.token)
        return author

    async def read(self, path, **params):
        return expect(await self.get(path, params=params), 200)

    async def import_novel(self, content, name="novel.txt"):
        data = content.encode() if isinstance(content, str) else content
        return expect(await self.post("/novels", files={"file": (name, data)}), 201)

    async def new_chat(self, novel, **body):
        """`novel` is what `import_novel` returned."""
        conversation = expect(await self.post(f"/novels/{novel['id']}/conversations", json=body), 201)
        return Chat(self, novel["id"], conversation["id"])

    async def events(self, run_id, last_event_id=None):
        """One connection's events, each with its SSE id under "id"."""
        headers = {"Last-Event-ID": last_event_id} if last_event_id else {}
        async with self.stream("GET", f"/runs/{run_id}/events", headers=headers) as response:
            assert response.status_code in (200, 204, 503), response.status_code
            pending = b""
            async for chunk in response.aiter_bytes():
                *blocks, pending = (pending + chunk).split(b"\n\n")
                for block in blocks:
                    if block.startswith(b"id: "):
                        event_id, data = block[4:].split(b"\ndata: ")
                        yield json.loads(data) | {"id": event_id.decode()}

    async def watch(self, run_id, seen=(), until=None):
        """Add events to those `seen` until the run ends or `until(events)` holds, reconnecting as a client must."""
        events = Events(seen)
        async with asyncio.timeout(120):
            while True:
                with suppress(httpx.TransportError):
                    async with aclosing(self.events(run_id, events[-1]["id"] if events else None)) as stream:
                        async for event in stream:
                            events.append(event)
                            if until and until(events):
                                return events
                if events.ended:
                    assert not until, f"the run ended first: {events[-1]}"
                    return events
                await asyncio.sleep(0.1)


class Events(list):
    @property
    def text(self):
        """What a page would show."""
        shown = ""
        for event in self:
            if event["type"] in ("RUN_STARTED", "TEXT_MESSAGE_START"):
                shown = ""
            elif event["type"] == "TEXT_MESSAGE_CONTENT":
                shown += event["delta"]
        return shown

    @property
    def ended(self):
        return bool(self) and self[-1]["type"] in ("RUN_FINISHED", "RUN_ERROR")

    @property
    def outcome(self):
        """success, cancelled, or the error's code."""
        return self[-1].get("code") or self[-1]["outcome"]["type"]

    def of(self, kind):
        return [event for event in self if event["type"] == kind]

    def custom(self, name):
        return [event["value"] for event in self.of("CUSTOM") if event["name"] == name]


class Chat:
    def __init__(self, author, novel_id, conversation_id):
        self.author, self.novel_id, self.id = author, novel_id, conversation_id
        self.path = f"/novels/{novel_id}/conversations/{conversation_id}"

    async def post(self, text, key=None, **options):
        headers = {"Idempotency-Key": key} if key else {}
        return await self.author.post(f"{self.path}/messages", json={"text": text, **options}, headers=headers)

    async def send(self, text, key=None, **options):
        return expect(await self.post(text, key, **options), 202)["run_id"]

    async def ask(self, text, **options):
        return await self.author.watch(await self.send(text, **options))

    async def messages(self, **params):
        return (await self.author.read(f"{self.path}/messages", **params))["items"]

    async def said(self):
        return [(message["role"], message["text"]) for message in await self.messages()]


async def eventually(check, seconds=60):
    """Wait until `check()`, which may be async, gives something true, and return that."""
    async with asyncio.timeout(seconds):
        while not (result := await value if inspect.isawaitable(value := check()) else value):
            await asyncio.sleep(0.02)
    return result
