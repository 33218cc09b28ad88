"""Accepting a run: the guard, repeats, limits and the run's row, in one transaction under the workspace's lock."""

import hashlib
import math
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Annotated, Any

import orjson
from fastapi import Header
from sqlalchemy import Double, bindparam, case, func

from roomy_core import ledger
from roomy_core.db import NOW, Row, Tx, insert, select, update
from roomy_core.errors import Conflict, Invalid, NotFound, Throttled, Unavailable
from roomy_core.ids import new_id
from roomy_core.runs import WHOLE_BOOK_KINDS
from roomy_core.tables.accounts import workspaces
from roomy_core.tables.chat import conversations
from roomy_core.tables.manuscript import novels
from roomy_core.tables.runs import OPEN, open_runs, runs
from roomy_core.telemetry import traceparent
from roomy_gateway.credits.prices import price_of
from roomy_gateway.deps import Principal
from roomy_gateway.problems import Repeated

IdempotencyKey = Annotated[
    str | None, Header(max_length=200, description="A repeat with the same key gets the first request's run.")
]

_MOST_QUEUED = 1000

# The rate limit is a clock that each accepted run moves forward, and that may be at most a minute ahead.
# A refusal or a repeat rolls the transaction back, and so costs nothing.
_TICK = (
    update(workspaces)
    .where(workspaces.c.id == bindparam("workspace"))
    .values(
        rate_clock=case((workspaces.c.rate_clock > NOW, workspaces.c.rate_clock), else_=NOW)
        + bindparam("interval", type_=Double)
    )
    .returning((workspaces.c.rate_clock - NOW).label("ahead"), workspaces.c.allowed_providers)
)
_BUSY = select(runs, runs.c.id).where(OPEN, runs.c.conversation_id == bindparam("conversation")).scalar_subquery()
_GUARD = (
    select(novels, *conversations.c["id", "title", "named_by_author", "message_count"], _BUSY.label("open_run"))
    .outerjoin(
        conversations,
        (conversations.c.workspace_id == novels.c.workspace_id)
        & (conversations.c.novel_id == novels.c.id)
        & (conversations.c.id == bindparam("conversation")),
    )
    .where(novels.c.id == bindparam("novel"))
)
_BY_KEY = select(runs, *runs.c["id", "novel_id", "conversation_id", "request_hash"]).where(
    runs.c.idempotency_key == bindparam("key")
)
_IN_PROGRESS = select(runs, func.count()).where(OPEN)
_QUEUED = select(open_runs, func.count()).where(open_runs.c.status == "queued")
_INSERT = insert(runs).values(lease_until=NOW)


def quote(caller: Principal, kind: str, words: int) -> int | None:
    """The price to show before a long job, or `None` when credits are off."""
    settings = caller.gateway.settings
    return price_of(kind, words, settings.prices) if settings.credits else None


class Admission:
    """An open transaction in which the guard has passed. `conversation` is its row, for a run in one."""

    def __init__(self, caller: Principal, tx: Tx, workspace: Row, conversation: Row, values: dict[str, Any]) -> None:
        self.tx = tx
        self.conversation = conversation
        self.run_id = new_id()
        self._caller = caller
        self._workspace = workspace
        self._values = values

    async def start(self, kind: str, work: Mapping[str, Any], *, words: int = 0) -> str:
        """Check the limits, hold the price of `words` of text and insert the run. `work` becomes its `run.input`."""
        if busy := self.conversation.open_run:
            raise Conflict("answer_in_progress", "An answer is already in progress in this conversation.", run_id=busy)
        if kind in WHOLE_BOOK_KINDS:
            same = select(runs, runs.c.id).where(OPEN).filter_by(novel_id=self._values["novel_id"], kind=kind)
            if busy := await self.tx.scalar(same):
                raise Conflict("run_in_progress", f"This novel's {kind} is already in progress.", run_id=busy)
        await self._check_limits()
        if price := quote(self._caller, kind, words):
            await ledger.hold(self.tx, self.run_id, kind, price)
        await self.tx.run(
            _INSERT,
            words=words,
            price=price or 0,
            id=self.run_id,
            kind=kind,
            input=work,
            allowed_providers=self._workspace.allowed_providers,
            traceparent=traceparent(),
            **self._values,
        )
        return self.run_id

    async def _check_limits(self) -> None:
        gateway = self._caller.gateway
        per_minute, at_once = gateway.settings.runs_per_minute, gateway.settings.runs_in_progress
        _check_rate(self._workspace, per_minute)
        if at_once is None:
            at_once = per_minute and max(20, per_minute // 3)
        if at_once and await self.tx.scalar(_IN_PROGRESS) >= at_once:
            raise Throttled("too_many_runs", f"This workspace may have {at_once} requests in progress.", retry_after=2)
        if gateway.orchestrators.behind and await self.tx.scalar(_QUEUED) >= _MOST_QUEUED:
            raise Unavailable("overloaded", "Roomy is at capacity. Try again in a moment.", retry_after=5)


@asynccontextmanager
async def admitting(
    caller: Principal, novel_id: str, conversation_id: str | None = None, *, key: str | None = None, request: Any = None
) -> AsyncIterator[Admission]:
    """Call `start` in the block, and save there whatever belongs with the run. Leaving commits, then nudges.

    `request` is the JSON that a repeat with the same `key` must match. A repeat raises `Repeated`.
    """
    orchestrators, per_minute = caller.gateway.orchestrators, caller.gateway.settings.runs_per_minute
    values = {"novel_id": novel_id, "conversation_id": conversation_id, "idempotency_key": key or None}
    values["request_hash"] = hashlib.sha256(orjson.dumps(request)).hexdigest() if key else None
    async with orchestrators.turnstile.passing(caller.workspace_id, may_be_a_repeat=bool(key)), caller.write() as tx:
        workspace = await _tick(tx, per_minute)
        found = await tx.first(_GUARD, novel=novel_id, conversation=conversation_id)
        if found is None:
            raise NotFound.of("novel")
        if caller.in_browser and caller.active_novel_id != novel_id:
            detail = "The active novel has changed since this page was opened."
            raise Conflict("active_novel_changed", detail, active_novel_id=caller.active_novel_id)
        if conversation_id and found.id is None:
            raise NotFound.of("conversation")
        if key:
            await _refuse_repeat(tx, values)
        admission = Admission(caller, tx, workspace, found, values)
        yield admission
    await orchestrators.nudge(caller.workspace_id, novel_id, admission.run_id)


async def spend_turn(caller: Principal) -> Row:
    """For a model call that is no run, such as dictation. Returns the workspace's `allowed_providers`."""
    per_minute = caller.gateway.settings.runs_per_minute
    async with caller.write() as tx:
        workspace = await _tick(tx, per_minute)
        _check_rate(workspace, per_minute)
    return workspace


async def _tick(tx: Tx, per_minute: int) -> Row:
    workspace = await tx.first(_TICK, workspace=tx.workspace_id, interval=per_minute and 60 / per_minute)
    if workspace is None:
        raise NotFound.of("workspace")
    return workspace


def _check_rate(workspace: Row, per_minute: int) -> None:
    if per_minute and workspace.ahead > 60.001:
        detail = f"This workspace may start {per_minute} requests a minute."
        raise Throttled("rate_limited", detail, retry_after=math.ceil(workspace.ahead - 60))


async def _refuse_repeat(tx: Tx, values: Mapping[str, Any]) -> None:
    for earlier in await tx.all(_BY_KEY, key=values["idempotency_key"]):
        if (earlier.novel_id, earlier.conversation_id) == (values["novel_id"], values["conversation_id"]):
            if earlier.request_hash != values["request_hash"]:
                raise Invalid("idempotency_key_reused", "This Idempotency-Key was used for a different request.")
            raise Repeated(earlier.id)
