"""Invitation links. Each admits one person, and only its hash is kept."""

import secrets
from datetime import datetime, timedelta

import sqlalchemy as sa
from fastapi import APIRouter, Request
from pydantic import Field

from roomy_core.db import Database, Row, Tx, delete, select
from roomy_core.errors import Conflict, NotFound
from roomy_core.ids import new_id
from roomy_core.tables.accounts import invitation_links, invitations, members
from roomy_core.tables.schema import now
from roomy_gateway.accounts.credentials import hash_secret
from roomy_gateway.accounts.people import add_member
from roomy_gateway.accounts.shapes import Membership, Role, Secret
from roomy_gateway.deps import AccountHolder, Owner, require_whole_account
from roomy_gateway.runs.ending import lock_workspace
from roomy_gateway.shapes import Body, Page, Reply

router = APIRouter()

OPEN_INVITATIONS = 200


class InvitationRequest(Body):
    role: Role = "member"
    note: str = Field("", max_length=100, description="Whom it is for. Only owners see it.")
    days: int = Field(7, ge=1, le=30)


class Invitation(Reply):
    id: str
    role: Role
    note: str
    expires_at: datetime


class NewInvitation(Invitation):
    url: str = Field(description="Shown only now.")


def _invalid() -> NotFound:
    return NotFound("invitation_not_found", "This invitation has been used, withdrawn or has expired. Ask for another.")


async def find_invitation(db: Database, secret_hash: str) -> Row:
    found = await db.peek(select(invitation_links).filter_by(secret_hash=secret_hash))
    if not found or found[0].expires_at < now():
        raise _invalid()
    return found[0]


async def redeem(tx: Tx, invitation: Row, user_id: str) -> str:
    """Returns the member's id. Someone who already belongs keeps their role and leaves the link unused."""
    await lock_workspace(tx)
    member_id: str | None = await tx.scalar(select(members, members.c.id).filter_by(user_id=user_id))
    if not member_id and not await tx.run(delete(invitations).filter_by(id=invitation.id)):
        raise _invalid()
    return member_id or await add_member(tx, user_id, invitation.role)


@router.post("/workspace/invitations", status_code=201)
async def create_invitation(caller: Owner, wanted: InvitationRequest, request: Request) -> NewInvitation:
    # Or a leaked API token could invite an account that outlives its revocation.
    await require_whole_account(caller)
    secret = secrets.token_urlsafe()
    made = Invitation(id=new_id(), role=wanted.role, note=wanted.note, expires_at=now() + timedelta(days=wanted.days))
    async with caller.write() as tx:
        if await tx.scalar(select(invitations, sa.func.count())) >= OPEN_INVITATIONS:
            raise Conflict("too_many_invitations", f"A workspace may have {OPEN_INVITATIONS} open invitations.")
        await tx.add(invitations, {**dict(made), "member_id": caller.member_id, "secret_hash": hash_secret(secret)})
    origin = caller.gateway.settings.public_url or str(request.base_url).rstrip("/")
    # A browser sends no fragment, so the secret reaches no proxy's log.
    return NewInvitation(**dict(made), url=f"{origin}/invitation#{secret}")


@router.get("/workspace/invitations")
async def list_invitations(caller: Owner) -> Page[Invitation]:
    async with caller.read() as tx:
        rows = await tx.all(select(invitations).where(invitations.c.expires_at > now()).order_by(invitations.c.id))
    return Page(items=[Invitation.model_validate(row) for row in rows])


@router.delete("/workspace/invitations/{invitation_id}", status_code=204)
async def revoke_invitation(caller: Owner, invitation_id: str) -> None:
    async with caller.write() as tx:
        if not await tx.run(delete(invitations).filter_by(id=invitation_id)):
            raise NotFound.of("invitation")


@router.post("/invitations/accept")
async def accept_invitation(caller: AccountHolder, secret: Secret) -> Membership:
    """The token is the part of the link after `#`."""
    invitation = await find_invitation(caller.gateway.db, hash_secret(secret.token))
    async with caller.gateway.db.write(invitation.workspace_id) as tx:
        member = await tx.get(members, await redeem(tx, invitation, caller.user_id))
    return Membership(id=invitation.workspace_id, name=invitation.name, role=member.role)
