"""What a workflow can do with its run."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import Any

from roomy_core import events
from roomy_core.bus import Bus, Notice
from roomy_core.db import Database, Row, Tx, delete, select
from roomy_core.ids import new_id
from roomy_core.llm import Call, GenerateFrame, Origin, Result, RouterClient, panel_entry
from roomy_core.runs import Save
from roomy_core.tables.runs import checkpoints
from roomy_orchestrator.context import Library
from roomy_orchestrator.runs import first_word, leases
from roomy_orchestrator.runs.log import EventLog
from roomy_orchestrator.settings import OrchestratorSettings


@dataclass(frozen=True)
class Services:
    settings: OrchestratorSettings
    db: Database
    bus: Bus
    router: RouterClient
    library: Library
    inbox: str


class Run:
    """One attempt at a run. A workflow may be cancelled at any `await`, and called again in another process."""

    def __init__(self, services: Services, claimed: Row) -> None:
        self.services = services
        self.workspace_id: str = claimed.workspace_id
        self.id: str = claimed.id
        self.kind: str = claimed.kind
        self.novel_id: str = claimed.novel_id
        self.conversation_id: str | None = claimed.conversation_id
        self.attempt: int = claimed.attempt
        self.input: dict[str, Any] = claimed.input
        self.log = EventLog(self.attempt)
        self.on_stop: Save | None = None
        """What to save if the author stops the run. A workflow sets it when it has something worth keeping."""
        self.output_shown = False
        """Stopping is free until this is set. Showing text sets it; so should a workflow that publishes results."""
        self.on_first_text: Callable[[], None] = lambda: None
        self.has_progressed = False
        self.message_id: str | None = None
        self.job_ended = asyncio.Event()
        self._shown: list[str] = []
        self._has_checkpoints: bool = claimed.has_checkpoints
        self._accepted_at = claimed.created_at
        self._origin = Origin(self.workspace_id, self.id, claimed.allowed_providers)

    # Storage

    def read(self) -> AbstractAsyncContextManager[Tx]:
        return self.services.db.read(self.workspace_id)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Tx]:
        """A transaction that commits only while this attempt owns the run. It counts as progress."""
        async with self.services.db.write(self.workspace_id) as tx:
            await self.fence(tx, stalls=0, has_checkpoints=True)
            self._has_checkpoints = True
            yield tx

    async def fence(self, tx: Tx, **changes: object) -> Row:
        if self.output_shown:
            changes["output_shown"] = True
        if self.has_progressed:
            changes["stalls"] = 0
        return await leases.fence(tx, self.id, self.attempt, self.services.settings.lease_seconds, **changes)

    async def remember(self, tx: Tx, name: str, value: object) -> None:
        """Store JSON for later attempts, in a transaction from `write`. It is deleted when the run ends."""
        await tx.run(delete(checkpoints).filter_by(run_id=self.id, name=name))
        await tx.add(checkpoints, {"id": new_id(), "run_id": self.id, "name": name, "value": value})

    async def recall(self, name: str) -> Any:
        """What this or an earlier attempt stored under that name, or `None`."""
        if not self._has_checkpoints:
            return None
        async with self.read() as tx:
            return await tx.scalar(select(checkpoints, checkpoints.c.value).filter_by(run_id=self.id, name=name))

    # Model calls

    async def generate(self, call: Call) -> Result:
        """Call the router. Its panel frames, and the text that `call.show` asks for, go to the author.

        Text is added to what is already shown; call `discard_text` first to replace that.
        """
        before = self.shown

        def on_frame(frame: GenerateFrame) -> None:
            for attempt in frame.attempts:
                self.log.add(events.custom("llm_call", panel_entry(attempt)))
            if frame.HasField("waiting"):
                wait = frame.waiting
                self.log.add(events.custom("waiting", {"reason": wait.reason, "done": wait.done, "total": wait.total}))
            self.show(frame.text)

        def on_repeat() -> None:
            if call.show:
                self.replace_text(before)

        return await self.services.router.generate(call, self._origin, on_frame, on_repeat)

    # What the author sees

    @property
    def shown(self) -> str:
        return "".join(self._shown)

    def show(self, text: str) -> None:
        if text:
            if not self.output_shown:
                first_word.observe(self.kind, self._accepted_at, after_jobs=self._has_checkpoints)
                self.on_first_text()
            self.output_shown = True
            self._shown.append(text)
            self.log.add(events.text(self.message_id or self._start_message(), text))

    def discard_text(self) -> None:
        if self._shown:
            self._shown = []
            self._start_message()

    def replace_text(self, text: str) -> None:
        """Make `text` what the author sees, white space at its ends aside, sending as little as possible."""
        if text.strip() != self.shown.strip():
            self.discard_text()
            self.show(text)

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        self.log.add(events.step(name))
        try:
            yield
        finally:
            self.log.add(events.step(name, ended=True))

    def progress(self, done: int, total: int) -> None:
        self.log.add(events.custom("progress", {"done": done, "total": total}))

    def on_notice(self, notice: Notice) -> None:
        self.log.add(*(events.custom("llm_call", entry) for entry in notice.calls))
        if notice.ended:
            self.job_ended.set()

    def _start_message(self) -> str:
        self.message_id = new_id()
        self.log.add(events.text_start(self.message_id))
        return self.message_id


Workflow = Callable[[Run], Awaitable[Save]]
