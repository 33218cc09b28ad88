"""What an operator can do about people and workspaces. None of it shows an author's work."""

from dataclasses import replace

import sqlalchemy as sa
from fastapi import APIRouter

from roomy_core.db import select, update
from roomy_core.errors import Conflict, NotFound
from roomy_core.tables.accounts import users, workspaces
from roomy_gateway.accounts.audit import audit
from roomy_gateway.accounts.people import forget_if_homeless
from roomy_gateway.accounts.shapes import User
from roomy_gateway.accounts.workspaces import Workspace, WorkspaceName, erase
from roomy_gateway.deps import Operator, require_whole_account
from roomy_gateway.shapes import Body, Limit, Page, Search, page

router = APIRouter(prefix="/operator")


class UserChange(Body):
    operator: bool


@router.get("/users")
async def list_users(caller: Operator, q: Search = "", after: Search = "", limit: Limit = 100) -> Page[User]:
    """`q` is part of a name or an address."""
    matches = sa.or_(*(column.icontains(q, autoescape=True) for column in users.c["name", "email"]))
    async with caller.read() as tx:
        rows = await tx.all(select(users).where(matches, users.c.id > after).order_by(users.c.id).limit(limit + 1))
    return page([User.model_validate(row) for row in rows], limit, lambda user: user.id)


@router.patch("/users/{user_id}", status_code=204)
async def change_user(caller: Operator, user_id: str, change: UserChange) -> None:
    """Grants the operator role or takes it away."""
    await require_whole_account(caller)
    if user_id == caller.user_id and not change.operator:
        raise Conflict("own_operator_role", "Another operator has to take your role away, so that one is left.")
    async with caller.write() as tx:
        if not await tx.run(update(users).filter_by(id=user_id).values(operator=change.operator)):
            raise NotFound.of("user")
        await forget_if_homeless(tx, [user_id])
    audit(caller, "made an operator of user" if change.operator else "took the operator role from user", user_id)


@router.get("/workspaces")
async def list_workspaces(caller: Operator, q: Search = "", after: Search = "", limit: Limit = 100) -> Page[Workspace]:
    found = select(workspaces).where(workspaces.c.name.icontains(q, autoescape=True), workspaces.c.id > after)
    async with caller.read() as tx:
        rows = await tx.all(found.order_by(workspaces.c.id).limit(limit + 1))
    return page([Workspace.model_validate(row) for row in rows], limit, lambda workspace: workspace.id)


@router.post("/workspaces/{workspace_id}/erase", status_code=204)
async def erase_any_workspace(caller: Operator, workspace_id: str, confirmation: WorkspaceName) -> None:
    """For a workspace whose owners have gone."""
    async with caller.read() as tx:
        await tx.get(workspaces, workspace_id)
    await erase(replace(caller, workspace_id=workspace_id), confirmation.name)
