"""API tokens. One acts as its member, in that workspace alone, and only its hash is kept."""

import secrets
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa
from fastapi import APIRouter
from pydantic import Field

from roomy_core.db import delete, select
from roomy_core.errors import Conflict, Forbidden, NotFound
from roomy_core.tables.accounts import credentials, members, users
from roomy_core.tables.schema import now
from roomy_gateway.accounts.audit import audit
from roomy_gateway.accounts.credentials import add_credential
from roomy_gateway.accounts.shapes import Name
from roomy_gateway.deps import AccountHolder, Caller, Principal
from roomy_gateway.shapes import Body, Page, Reply

router = APIRouter(prefix="/tokens")

TOKENS_PER_MEMBER = 100

_TOKENS = (
    select(credentials, credentials, members.c.user_id, users.c.name.label("user_name")).join(members).join(users)
).order_by(credentials.c.id)


class TokenRequest(Body):
    name: Name
    days: int | None = Field(None, ge=1, le=3650, description="Left out, it lasts until it is revoked.")


class Token(Reply):
    id: str
    name: str
    user_id: str
    user_name: str
    confined: bool = Field(description="False for a token that someone signs in with.")
    created_at: datetime
    expires_at: datetime | None


class NewToken(Reply):
    id: str
    token: str = Field(description="Shown only now.")


def new_token() -> str:
    # The prefix lets secret scanners recognise one.
    return f"roomy_{secrets.token_urlsafe()}"


def _visible_to(caller: Principal) -> list[sa.ColumnElement[Any]]:
    own = [] if caller.role == "owner" else [credentials.c.member_id == caller.member_id]
    return [credentials.c.kind == "token", *own]


@router.post("", status_code=201)
async def create_token(caller: AccountHolder, wanted: TokenRequest) -> NewToken:
    token, expires_at = new_token(), now() + timedelta(days=wanted.days) if wanted.days else None
    async with caller.write() as tx:
        held = await tx.scalar(select(credentials, sa.func.count()).filter_by(member_id=caller.member_id, kind="token"))
        if held >= TOKENS_PER_MEMBER:
            raise Conflict("too_many_tokens", f"A member may have {TOKENS_PER_MEMBER} tokens. Revoke one first.")
        made = await add_credential(tx, caller.member_id, token, name=wanted.name, expires_at=expires_at, confined=True)
    return NewToken(id=made, token=token)


@router.get("")
async def list_tokens(caller: Caller) -> Page[Token]:
    """An owner sees every member's."""
    async with caller.read() as tx:
        rows = await tx.all(_TOKENS.where(*_visible_to(caller)))
    return Page(items=[Token.model_validate(row) for row in rows])


@router.delete("/{token_id}", status_code=204)
async def revoke_token(caller: Caller, token_id: str) -> None:
    """It stops working at once, as do the sessions that were opened with it."""
    async with caller.write() as tx:
        token = await tx.first(select(credentials).where(credentials.c.id == token_id, *_visible_to(caller)))
        if not token:
            raise NotFound.of("token")
        if not (token.confined or token.member_id == caller.member_id or caller.operator):
            detail = "That token is its holder's way into all their workspaces. Remove the member instead."
            raise Forbidden("sign_in_token", detail)
        await tx.run(delete(credentials).filter_by(id=token_id))
    audit(caller, "revoked token", token_id)
