import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from roomy_core.errors import NotFound, Unavailable
from roomy_core.proto.orchestrator_pb2 import RunRef
from roomy_core.proto.orchestrator_pb2_grpc import OrchestratorStub
from roomy_core.rpc import Peer
from roomy_gateway.runs.turnstile import Turnstile
from roomy_gateway.settings import GatewaySettings

if TYPE_CHECKING:
    from roomy_core.proto.orchestrator_pb2_grpc import OrchestratorAsyncStub

_CALL_SECONDS = 1
_BEHIND_SECONDS = 5
_MOST_IDLE_CHANNELS = 64


class Orchestrators:
    """The gateway's channels to the orchestrators: the one that keeps a novel's index, or the one that owns a run."""

    def __init__(self, settings: GatewaySettings) -> None:
        self.by_novel = Peer("orchestrator", settings.orchestrator_address, settings, by_key=True)
        self.any = Peer("orchestrator", settings.orchestrator_address, settings)
        self.turnstile = Turnstile()
        self.closed = asyncio.Event()
        self._settings = settings
        # If the novel's own replica is full or silent, another takes the run and indexes the book too.
        self._tries = [(peer, OrchestratorStub(peer.channel)) for peer in (self.by_novel, self.any, self.any)]
        self._owners: dict[str, tuple[Peer, OrchestratorAsyncStub]] = {}
        self._users: Counter[str] = Counter()
        self._behind_until = 0.0

    @property
    def behind(self) -> bool:
        """A recent run found no orchestrator to take it, so the queue may be growing."""
        return time.monotonic() < self._behind_until

    async def nudge(self, workspace_id: str, novel_id: str, run_id: str) -> None:
        """If this fails, an orchestrator's sweep finds the run."""
        run = RunRef(workspace_id=workspace_id, run_id=run_id)
        for peer, stub in self._tries:
            with suppress(Unavailable), peer.errors():
                await stub.Nudge(run, metadata=peer.metadata(novel_id), timeout=_CALL_SECONDS)
                return
        self._behind_until = time.monotonic() + _BEHIND_SECONDS

    async def recheck(self, address: str, workspace_id: str, run_id: str) -> None:
        """If this fails, the owner sees the change when it renews its lease."""
        run = RunRef(workspace_id=workspace_id, run_id=run_id)
        with suppress(Unavailable, NotFound), self.owner(address) as (peer, stub), peer.errors():
            await stub.Recheck(run, metadata=peer.metadata(), timeout=_CALL_SECONDS)

    @contextmanager
    def owner(self, address: str) -> Iterator[tuple[Peer, "OrchestratorAsyncStub"]]:
        if address not in self._owners:
            if len(self._owners) >= _MOST_IDLE_CHANNELS:
                # Pods come and go. A channel closes when its last reference does.
                self._owners = {known: each for known, each in self._owners.items() if self._users[known]}
                self._users = +self._users
            peer = Peer("orchestrator", address, self._settings)
            self._owners[address] = peer, OrchestratorStub(peer.channel)
        self._users[address] += 1
        try:
            yield self._owners[address]
        finally:
            self._users[address] -= 1

    def end_streams(self) -> None:
        """When the gateway drains, so that the streams' clients resume on another."""
        self.closed.set()

    async def close(self) -> None:
        self.end_streams()
        for peer in (self.by_novel, self.any, *(peer for peer, _ in self._owners.values())):
            await peer.close()
