"""A router on its own, called over gRPC as the other services call it."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import tomli_w

from roomy_core.db import select
from roomy_core.errors import RoomyError
from roomy_core.ids import new_id
from roomy_core.llm import Call, Message, Origin, RouterClient
from roomy_core.proto import router_admin_pb2
from roomy_core.proto.router_admin_pb2_grpc import RouterAdminStub
from roomy_core.rpc import Peer
from roomy_core.tables.calls import llm_calls
from roomy_router.routes.sources import HOSTED
from roomy_router.service import running
from roomy_router.settings import RouterSettings
from tests.support.accounts import found_workspace

KEY = "sk-the-secret-key"
SUPERVISOR_SCHEMA = {
    "type": "object",
    "properties": {"specialists": {"type": "array", "items": {"type": "string"}}, "direct_answer": {"type": "string"}},
    "required": ["specialists", "direct_answer"],
    "additionalProperties": False,
}
SUPERVISOR = {"name": "chat_supervisor", "schema": SUPERVISOR_SCHEMA, "show": "direct_answer", "unless": "specialists"}


def routes_for(primary, fallback=None, **providers):
    """A routes file. Each provider is a scripted server, or one with its settings: `lab=(server, {"slots": 1})`."""
    tables = {}
    for name, given in providers.items():
        server, settings = given if isinstance(given, tuple) else (given, {})
        usual = {"api_key": KEY} | ({} if name in HOSTED else {"kind": "openai-compatible", "context_window": 128000})
        tables[name] = usual | {"base_url": server.url} | settings
    route = {"primary": primary} | ({"fallback": fallback} if fallback else {})
    return tomli_w.dumps({"providers": tables, "scopes": {"default": route} if primary else {}})


@dataclass(eq=False)
class Outcome:
    """A call as its caller sees it. Awaiting it waits for the end."""

    run_id: str = field(default_factory=new_id)
    frames: list = field(default_factory=list)
    result: object = None
    error: object = None
    task: asyncio.Task = None

    def __await__(self):
        yield from self.task.__await__()
        return self

    @property
    def shown(self):
        return "".join(frame.text for frame in self.frames)

    @property
    def code(self):
        return self.error and self.error.code

    @property
    def attempts(self):
        return [attempt for frame in self.frames for attempt in frame.attempts]

    @property
    def waits(self):
        return [frame.waiting for frame in self.frames if frame.HasField("waiting")]


@dataclass
class RouterUnderTest:
    db: object
    settings: RouterSettings
    client: RouterClient
    peer: Peer
    workspace_id: str

    @classmethod
    @asynccontextmanager
    async def running(cls, db, **given):
        workspace_id = new_id()
        async with db.write(workspace_id) as tx:
            await found_workspace(tx, "Test", new_id(), operator=False)
        usual = {"service_token": "a-token-for-the-tests", "port": 0, "drain_seconds": 0, "text_window_ms": 5}
        settings = RouterSettings(**usual | given)
        async with running(settings, db) as port:
            settings = settings.model_copy(update={"router_address": f"127.0.0.1:{port}"})
            client, peer = RouterClient(settings), Peer("router", settings.router_address, settings)
            try:
                yield cls(db, settings, client, peer, workspace_id)
            finally:
                await client.close()
                await peer.close()

    def ask(self, text="Who is she?", *, allowed=None, workspace_id=None, **options):
        usual = {"scope": "chat", "name": "chat_synthesis", "role": "editor", "show": True}
        call = Call(**usual | {"messages": [Message(role="user", text=text)]} | options)
        outcome = Outcome()
        origin = Origin(workspace_id or self.workspace_id, outcome.run_id, allowed)

        async def run():
            try:
                outcome.result = await self.client.generate(call, origin, outcome.frames.append)
            except RoomyError as error:
                outcome.error = error

        outcome.task = asyncio.create_task(run())
        return outcome

    async def records(self):
        async with self.db.read(self.workspace_id) as tx:
            return await tx.all(select(llm_calls).order_by(llm_calls.c.id))

    async def admin(self, method, **fields):
        """Calls a method of `RouterAdmin`."""
        described = router_admin_pb2.DESCRIPTOR.services_by_name["RouterAdmin"].methods_by_name[method]
        request = getattr(router_admin_pb2, described.input_type.name)(**fields)
        with self.peer.errors():
            call = getattr(RouterAdminStub(self.peer.channel), method)
            return await call(request, metadata=self.peer.metadata(), timeout=60)
