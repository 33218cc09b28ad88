"""Browser sessions. Each belongs to one member, and so to one workspace."""

import secrets
from datetime import datetime, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from roomy_core.accounts import add_credential
from roomy_core.db import delete, select, update
from roomy_core.tables.accounts import credentials, members, memberships, users, workspaces
from roomy_core.tables.manuscript import novels
from roomy_core.tables.schema import now
from roomy_gateway.deps import Caller, Gateway
from roomy_gateway.schemas import Body, Reply
from roomy_gateway.settings import GatewaySettings

router = APIRouter()

Role = Literal["owner", "member"]
PERSONAL_SESSION_DAYS = 365


class User(Reply):
    id: str
    name: str
    email: str | None
    operator: bool


class Membership(Reply):
    id: str
    name: str
    role: Role


class Session(Reply):
    user: User
    workspace: Membership
    workspaces: list[Membership]
    role: Role
    operator: bool
    active_novel_id: str | None
    personal: bool
    credits: bool


class ActiveNovel(Body):
    novel_id: Annotated[str, Field(max_length=100)] | None


async def open_session(
    gateway: Gateway,
    response: Response,
    workspace_id: str,
    member_id: str,
    *,
    token_hash: str | None = None,
    ends_by: datetime | None = None,
) -> None:
    settings, secret = gateway.settings, secrets.token_urlsafe()
    expires_at = now() + timedelta(days=PERSONAL_SESSION_DAYS if settings.personal else settings.session_days)
    expires_at = min(expires_at, ends_by or expires_at)
    async with gateway.db.write(workspace_id) as tx:
        member = await tx.get(members, member_id)
        await tx.run(update(users).filter_by(id=member.user_id).values(last_workspace_id=workspace_id))
        await add_credential(
            tx,
            member_id,
            secret,
            kind="session",
            active_novel_id=member.last_novel_id,
            expires_at=expires_at,
            token_hash=token_hash,
        )
    _set_cookie(response, settings, secret, int((expires_at - now()).total_seconds()))


def _set_cookie(response: Response, settings: GatewaySettings, secret: str, seconds: int) -> None:
    response.set_cookie(settings.session_cookie, secret, seconds, secure=settings.https, httponly=True, samesite="lax")


@router.get("/session")
async def get_session(caller: Caller) -> Session:
    mine = select(memberships, memberships.c.workspace_id.label("id"), memberships.c.name, memberships.c.role)
    async with caller.read() as tx:
        user = await tx.get(users, caller.user_id)
        rows = await tx.all(mine.where(memberships.c.user_id == caller.user_id).order_by("name", "id"))
        name = (await tx.get(workspaces, caller.workspace_id)).name
        novel_id = await tx.scalar(select(novels, novels.c.id).filter_by(id=caller.active_novel_id))
    return Session.model_validate(
        {
            "user": user,
            "workspace": {"id": caller.workspace_id, "name": name, "role": caller.role},
            "workspaces": rows,
            "role": caller.role,
            "operator": caller.operator,
            "active_novel_id": novel_id,
            "personal": caller.gateway.settings.personal,
            "credits": caller.gateway.settings.credits,
        }
    )


@router.put("/session/active-novel", status_code=204)
async def set_active_novel(caller: Caller, choice: ActiveNovel) -> None:
    """Other open sessions keep their own choice. A new one starts from this."""
    async with caller.write() as tx:
        if choice.novel_id is not None:
            await tx.get(novels, choice.novel_id, novels.c.id)
        await tx.run(update(members).filter_by(id=caller.member_id).values(last_novel_id=choice.novel_id))
        await tx.run(update(credentials).filter_by(id=caller.credential_id).values(active_novel_id=choice.novel_id))


@router.delete("/session", status_code=204)
async def sign_out(caller: Caller, response: Response) -> None:
    """Ends a browser's session. An API token is revoked under /tokens."""
    async with caller.write() as tx:
        await tx.run(delete(credentials).filter_by(id=caller.credential_id, kind="session"))
    _set_cookie(response, caller.gateway.settings, "", 0)
