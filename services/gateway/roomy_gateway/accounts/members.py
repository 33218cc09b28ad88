"""A workspace's members. It always keeps an owner."""

from datetime import datetime

from fastapi import APIRouter, Response

from roomy_core.db import Row, Tx, delete, select, update
from roomy_core.errors import Conflict
from roomy_core.tables.accounts import invitations, members, users
from roomy_gateway.accounts.audit import audit
from roomy_gateway.accounts.guests import carry_over, sign_in_tokens
from roomy_gateway.accounts.people import forget_if_homeless
from roomy_gateway.accounts.sessions import move_on
from roomy_gateway.accounts.shapes import Role
from roomy_gateway.deps import Caller, Owner, require_owner
from roomy_gateway.runs.ending import lock_workspace
from roomy_gateway.shapes import Body, Page, Reply

router = APIRouter(prefix="/workspace/members")


class Member(Reply):
    id: str
    user_id: str
    name: str
    email: str | None
    role: Role
    created_at: datetime


class RoleChange(Body):
    role: Role


async def _step_down(tx: Tx, member_id: str) -> Row:
    await lock_workspace(tx)
    member = await tx.get(members, member_id)
    if not await tx.first(select(members).where(members.c.role == "owner", members.c.id != member_id)):
        raise Conflict("last_owner", "A workspace needs an owner. Make someone else one first, or erase it.")
    # Or a former owner could come back through a link that they had kept.
    await tx.run(delete(invitations).filter_by(member_id=member_id))
    return member


@router.get("")
async def list_members(caller: Caller) -> Page[Member]:
    async with caller.read() as tx:
        rows = await tx.all(select(members, members, users.c.name, users.c.email).join(users).order_by(members.c.id))
    return Page(items=[Member.model_validate(row) for row in rows])


@router.patch("/{member_id}", status_code=204)
async def change_member_role(caller: Owner, member_id: str, change: RoleChange) -> None:
    async with caller.write() as tx:
        await (tx.get(members, member_id) if change.role == "owner" else _step_down(tx, member_id))
        await tx.run(update(members).filter_by(id=member_id).values(role=change.role))
    audit(caller, f"gave the role {change.role} to member", member_id)


@router.delete("/{member_id}", status_code=204)
async def remove_member(caller: Caller, member_id: str, response: Response) -> None:
    """An owner removes anyone, and anyone may leave. Their sessions and tokens end; their work stays."""
    if member_id != caller.member_id:
        await require_owner(caller)
    async with caller.write() as tx:
        member = await _step_down(tx, member_id)
        tokens = await sign_in_tokens(tx, members.c.id == member_id)
        await tx.run(delete(members).filter_by(id=member_id))
        await forget_if_homeless(tx, [member.user_id])
    audit(caller, "removed member", member_id)
    await carry_over(caller.gateway.db, tokens)
    if member_id == caller.member_id:
        await move_on(caller, response)
