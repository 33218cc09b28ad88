"""Every workspace's credits."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query

from roomy_core import ledger
from roomy_core.db import select
from roomy_core.tables.accounts import workspaces
from roomy_core.tables.schema import now
from roomy_gateway.accounts.operators import Search
from roomy_gateway.deps import Operator
from roomy_gateway.schemas import Page, Reply, page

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
    found = select(workspaces).where(matches, workspaces.c.id > cursor).order_by(workspaces.c.id).limit(limit + 1)
    async with caller.read() as tx:
        rows = await tx.all(found)
    items = []
    for row in rows:
        async with caller.gateway.db.read(row.id) as tx:
            balance = sum(lot.remaining for lot in await tx.all(ledger.USABLE, at=now()))
        items.append(WorkspaceBalance(id=row.id, name=row.name, created_at=row.created_at, balance=balance))
    return page(items, limit, lambda workspace: workspace.id)
