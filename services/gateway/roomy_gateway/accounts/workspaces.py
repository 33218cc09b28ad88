"""Making a workspace, its settings, and its erasure."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Response
from pydantic import Field

from roomy_core.db import delete, select, update
from roomy_core.errors import Forbidden, Invalid
from roomy_core.ids import new_id
from roomy_core.tables.accounts import members, users, workspaces
from roomy_gateway.accounts.audit import audit
from roomy_gateway.accounts.bootstrap import FIRST_WORKSPACE, follow_bootstrap_token
from roomy_gateway.accounts.guests import carry_over, sign_in_tokens
from roomy_gateway.accounts.people import add_workspace, forget_if_homeless, memberships_of
from roomy_gateway.accounts.sessions import move_on
from roomy_gateway.accounts.shapes import Membership, Name
from roomy_gateway.deps import AccountHolder, Caller, Owner, Principal
from roomy_gateway.operator.in_use import recent_routes
from roomy_gateway.operator.tallies import forget_tallies
from roomy_gateway.runs.ending import ending_runs
from roomy_gateway.shapes import Body, Page, Reply

router = APIRouter()


class Workspace(Reply):
    id: str
    name: str
    allowed_providers: list[str] | None
    created_at: datetime


class AllowableProvider(Reply):
    name: str
    label: str
    aggregator: bool = Field(False, description="It passes calls on, and only to the other providers that are allowed.")
    search: bool = Field(False, description="It gets the Fact Checker's queries.")


class WorkspaceName(Body):
    name: Name


class WorkspaceChange(Body):
    name: Name | None = None
    allowed_providers: Annotated[list[Name], Field(max_length=100)] | None = Field(
        None, description="The providers that may see this workspace's text. Null allows all; left out, it is kept."
    )


@router.post("/workspaces", status_code=201)
async def create_workspace(caller: AccountHolder, wanted: WorkspaceName) -> Membership:
    """The caller owns it. The number is limited because each workspace has its own allowance of runs."""
    limit = caller.gateway.settings.workspaces_per_user
    async with caller.gateway.db.write(new_id()) as tx:
        await tx.first(select(users).filter_by(id=caller.user_id).with_for_update(key_share=True))
        owned = sum(row.role == "owner" for row in await memberships_of(tx, caller.user_id))
        if owned >= limit and not caller.operator:
            raise Forbidden("too_many_workspaces", f"One person may own {limit} workspaces here. Ask an operator.")
        await add_workspace(tx, wanted.name, caller.user_id)
        return Membership(id=tx.workspace_id, name=wanted.name, role="owner")


@router.get("/workspace")
async def get_workspace(caller: Caller) -> Workspace:
    async with caller.read() as tx:
        return Workspace.model_validate(await tx.get(workspaces, caller.workspace_id))


@router.patch("/workspace")
async def change_workspace(caller: Owner, change: WorkspaceChange) -> Workspace:
    """A change of providers holds for runs accepted from now on."""
    values: dict[str, object] = {"name": change.name or workspaces.c.name}
    if "allowed_providers" in change.model_fields_set:
        values["allowed_providers"] = change.allowed_providers and sorted(set(change.allowed_providers))
    async with caller.write() as tx:
        await tx.run(update(workspaces).filter_by(id=caller.workspace_id).values(values))
        return Workspace.model_validate(await tx.get(workspaces, caller.workspace_id))


@router.get("/workspace/providers")
async def list_allowable_providers(caller: Caller) -> Page[AllowableProvider]:
    """The providers that this installation could send text to, directly or through an aggregator."""
    routes = await recent_routes(caller)
    aggregated = any(each.usable and each.aggregator for each in routes.providers)
    reachable = (each for each in routes.providers if each.usable or (aggregated and each.hosted))
    items = [AllowableProvider.model_validate(each) for each in reachable]
    if search := caller.gateway.settings.search:
        items.append(AllowableProvider(name=search, label=search, search=True))
    return Page(items=items)


async def erase(caller: Principal, name: str) -> None:
    """Every scoped table hangs from the workspace's row, so deleting that leaves nothing."""
    gateway, workspace_id = caller.gateway, caller.workspace_id
    async with ending_runs(caller) as tx:
        if (await tx.get(workspaces, workspace_id)).name != name:
            raise Invalid("wrong_name", "Give the workspace's exact name to erase it.")
        user_ids = [row.user_id for row in await tx.all(select(members, members.c.user_id))]
        tokens = await sign_in_tokens(tx)
        await forget_tallies(tx)
        await tx.run(delete(workspaces).filter_by(id=workspace_id))
        await forget_if_homeless(tx, user_ids)
    audit(caller, "erased workspace", workspace_id)
    await carry_over(gateway.db, tokens)
    if workspace_id == FIRST_WORKSPACE:
        # An empty one takes its place, or the installation would be locked until its next start.
        await follow_bootstrap_token(gateway.db, gateway.settings)


@router.post("/workspace/erase", status_code=204)
async def erase_workspace(caller: Owner, confirmation: WorkspaceName, response: Response) -> None:
    """Deletes everything in it, for good. A browser moves on to another of the user's workspaces, if it can."""
    await erase(caller, confirmation.name)
    await move_on(caller, response)
