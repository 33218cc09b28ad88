"""What a chat turn reads from the database, and what it writes there."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam

from roomy_core.db import Tx, select, update
from roomy_core.errors import NotFound
from roomy_core.ids import new_id
from roomy_core.llm import Result
from roomy_core.specialists import Specialist
from roomy_core.tables.chat import contributions, conversations, messages
from roomy_core.tables.manuscript import novels
from roomy_core.tables.schema import now
from roomy_orchestrator.context import Turn
from roomy_orchestrator.runs import Run
from roomy_orchestrator.specialists.choice import read_available
from roomy_orchestrator.specialists.opinions import Opinion

_MOST_HISTORY = 200

_THIS = conversations.c.id == bindparam("conversation")
_SETTING = (
    select(conversations, conversations.c.as_of_chapter_id, *novels.c["revision", "world_revision", "language"])
    .join(novels)
    .where(_THIS)
)
_UP_TO_THE_QUESTION = (
    select(messages, *messages.c["role", "text", "position"])
    .where(messages.c.conversation_id == bindparam("conversation"), messages.c.position <= bindparam("question"))
    .order_by(messages.c.position.desc())
    .limit(_MOST_HISTORY + 1)
)
_NEXT_POSITION = (
    update(conversations)
    .where(_THIS)
    .values(message_count=conversations.c.message_count + 1)
    .returning(conversations.c.message_count - 1)
)


@dataclass(frozen=True)
class Question:
    text: str
    history: list[Turn]
    as_of_chapter_id: str | None
    revisions: tuple[int, int]
    language: str
    available: dict[str, Specialist]


async def load_question(run: Run) -> Question:
    async with run.read() as tx:
        setting = await tx.first(_SETTING, conversation=run.conversation_id)
        if setting is None:
            raise NotFound.of("conversation")
        latest = await tx.all(_UP_TO_THE_QUESTION, conversation=run.conversation_id, question=run.input["position"])
        available = await read_available(tx)
    return Question(
        text=latest[0].text,
        history=[Turn(*row) for row in latest[:0:-1]],
        as_of_chapter_id=setting.as_of_chapter_id,
        revisions=(setting.revision, setting.world_revision),
        language=setting.language,
        available=available,
    )


@dataclass
class Answer:
    """Filled in as the turn goes, so that a stop can save what there is."""

    run: Run
    path: str = "chat_direct"
    reading: Any = None
    sources: Any = None
    citations: Any = None
    opinions: Sequence[Opinion] = ()
    result: Result | None = None

    async def save(self, tx: Tx) -> dict[str, Any]:
        return await self._write(tx, "completed")

    async def save_stopped(self, tx: Tx) -> dict[str, Any] | None:
        return await self._write(tx, "stopped") if self.run.shown.strip() else None

    async def _write(self, tx: Tx, status: str) -> dict[str, Any]:
        run = self.run
        position = await tx.scalar(_NEXT_POSITION, conversation=run.conversation_id, updated_at=now())
        usage = ("provider", "model", "input_tokens", "output_tokens")
        await tx.add(
            messages,
            {
                "id": run.message_id,
                "conversation_id": run.conversation_id,
                "position": position,
                "role": "assistant",
                "status": status,
                "path": self.path,
                "run_id": run.id,
                "text": run.shown,
                "citations": self.citations,
                "reading": self.reading,
                **{name: getattr(self.result, name, None) for name in usage},
            },
        )
        rows = (
            {"id": new_id(), "message_id": run.message_id, "position": position} | opinion.as_contribution()
            for position, opinion in enumerate(self.opinions)
        )
        await tx.add(contributions, *rows)
        return {"message_id": run.message_id, "path": self.path}
