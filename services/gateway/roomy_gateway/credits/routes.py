from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import AwareDatetime, Field
from sqlalchemy import func

from roomy_core import ledger
from roomy_core.db import Tx, select
from roomy_core.errors import Invalid
from roomy_core.tables.accounts import workspaces
from roomy_core.tables.ledger import credit_entries, credit_lots
from roomy_core.tables.runs import OPEN, runs
from roomy_core.tables.schema import now
from roomy_gateway.credits.prices import DEFAULTS, Price
from roomy_gateway.deps import Caller, Operator, Principal
from roomy_gateway.runs.accept import IdempotencyKey
from roomy_gateway.runs.ending import lock_workspace
from roomy_gateway.shapes import Body, Limit, Page, Reply, page

router = APIRouter(tags=["credits"])


class Lot(Reply):
    id: str
    granted: int
    remaining: int
    usable_until: datetime | None
    note: str
    created_at: datetime


class Credits(Reply):
    enabled: bool
    balance: int
    held: int
    """Set aside for work in progress, and not in the balance."""
    lots: list[Lot]
    """In the order in which they will be spent."""
    prices: dict[str, Price]


class Entry(Reply):
    id: str
    kind: Literal["grant", "hold", "charge", "refund", "expiry"]
    amount: int
    lot_id: str
    run_id: str | None
    action: str | None
    created_at: datetime


class Grant(Body):
    amount: Annotated[int, Field(ge=1, le=100_000_000)]
    expires_at: AwareDatetime | None = None
    note: Annotated[str, Field(max_length=200)] = ""


@router.get("/credits")
async def get_credits(caller: Caller) -> Credits:
    async with caller.read() as tx:
        return await _credits(tx, caller)


@router.get("/credits/history")
async def list_credit_entries(caller: Caller, limit: Limit = 50, cursor: str = "") -> Page[Entry]:
    """The ledger, latest first."""
    query = select(credit_entries).order_by(credit_entries.c.id.desc()).limit(limit + 1)
    async with caller.read() as tx:
        rows = await tx.all(query.where(credit_entries.c.id < cursor) if cursor else query)
    return page([Entry.model_validate(row) for row in rows], limit, lambda entry: entry.id)


@router.get("/operator/workspaces/{workspace_id}/credits")
async def get_workspace_credits(workspace_id: str, operator: Operator) -> Credits:
    await _require_workspace(operator, workspace_id)
    async with operator.gateway.db.read(workspace_id) as tx:
        return await _credits(tx, operator)


@router.post("/operator/workspaces/{workspace_id}/credits", status_code=201)
async def grant_credits(
    workspace_id: str, body: Grant, operator: Operator, idempotency_key: IdempotencyKey = None
) -> Lot:
    """With an `Idempotency-Key`, such as a payment's id, a repeated grant returns the first one's lot."""
    await _require_workspace(operator, workspace_id)
    async with operator.gateway.db.write(workspace_id) as tx:
        await lock_workspace(tx)
        if idempotency_key and (lot := await tx.first(select(credit_lots).filter_by(idempotency_key=idempotency_key))):
            if (lot.granted, lot.expires_at) != (body.amount, body.expires_at):
                raise Invalid("idempotency_key_reused", "This Idempotency-Key was used for a different grant.")
            return Lot.model_validate(lot)
        if body.expires_at and not now() < body.expires_at < now().replace(year=9000, day=1):
            raise Invalid("invalid_expiry", "`expires_at` must be in the future, and before the year 9000.")
        details = {"note": body.note, "granted_by": operator.user_id, "idempotency_key": idempotency_key or None}
        return Lot.model_validate(
            await tx.get(credit_lots, await ledger.grant(tx, body.amount, body.expires_at, **details))
        )


async def _require_workspace(operator: Principal, workspace_id: str) -> None:
    async with operator.gateway.db.read(None) as tx:
        await tx.get(workspaces, workspace_id, workspaces.c.id)


async def _credits(tx: Tx, caller: Principal) -> Credits:
    usable = ledger.spending_order(await tx.all(ledger.USABLE, at=now()))
    return Credits(
        enabled=caller.gateway.settings.credits,
        balance=sum(lot.remaining for lot in usable),
        held=await tx.scalar(select(runs, func.coalesce(func.sum(runs.c.price), 0)).where(OPEN)),
        lots=[Lot.model_validate(lot) for lot in usable],
        prices=DEFAULTS | caller.gateway.settings.prices,
    )
