"""Every workspace's credits."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from sqlalchemy import func

from roomy_core.db import select
from roomy_core.tables.accounts import workspaces
from roomy_core.tables.ledger import all_credit_lots
from roomy_core.tables.schema import now
from roomy_gateway.deps import Operator
from roomy_gateway.shapes import Page, Reply, Search, page

router = APIRouter()


class WorkspaceBalance(Reply):
    id: str
    name: str
    created_at: datetime
    balance: int


@router.get("/balances")
async def list_balances(
    caller: Operator, q: Search = "", cursor: Search = "", limit: Annotated[int, Query(ge=1, le=100)] = 25
) -> Page[WorkspaceBalance]:
    """Oldest workspace first. `q` is part of a name, or an id."""
    matches = workspaces.c.name.icontains(q, autoescape=True) | (workspaces.c.id == q)
    lots = all_credit_lots.c
    usable = lots.usable_until.is_(None) | (lots.usable_until > now())
    balance = select(all_credit_lots, func.coalesce(func.sum(lots.remaining), 0)).where(
        lots.workspace_id == workspaces.c.id, usable
    )
    found = select(workspaces, workspaces, balance.scalar_subquery().label("balance"))
    async with caller.read() as tx:
        rows = await tx.all(found.where(matches, workspaces.c.id > cursor).order_by(workspaces.c.id).limit(limit + 1))
    return page([WorkspaceBalance.model_validate(row) for row in rows], limit, lambda workspace: workspace.id)
