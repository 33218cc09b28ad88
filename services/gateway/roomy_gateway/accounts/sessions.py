"""Browser sessions. Each belongs to one member, and so to one workspace."""

import secrets
from datetime import datetime, timedelta

from fastapi import APIRouter, Response

from roomy_core.db import Row, delete, select, update
from roomy_core.errors import Invalid, NotFound
from roomy_core.tables.accounts import callers, credentials, members, users, workspaces
from roomy_core.tables.manuscript import novels
from roomy_core.tables.schema import now
from roomy_gateway.accounts.credentials import add_credential
from roomy_gateway.accounts.people import memberships_of
from roomy_gateway.accounts.shapes import Id, Membership, Role, User
from roomy_gateway.deps import SESSION_COOKIE, AccountHolder, Caller, Gateway, Principal
from roomy_gateway.settings import GatewaySettings
from roomy_gateway.shapes import Body, Reply

router = APIRouter()

PERSONAL_SESSION_DAYS = 365


class Session(Reply):
    user: User
    workspace: Membership
    workspaces: list[Membership]
    role: Role
    operator: bool
    active_novel_id: str | None
    # Opened with an API token, so it can neither reach other workspaces nor make tokens.
    confined: bool
    personal: bool
    credits: bool


class ActiveNovel(Body):
    novel_id: Id | None


class ActiveWorkspace(Body):
    workspace_id: Id


async def open_session(
    gateway: Gateway,
    response: Response,
    workspace_id: str,
    member_id: str,
    *,
    token_hash: str | None = None,
    confined: bool = False,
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
            confined=confined,
        )
    set_cookie(response, settings, SESSION_COOKIE, secret, int((expires_at - now()).total_seconds()))


def set_cookie(response: Response, settings: GatewaySettings, name: str, value: str, seconds: int) -> None:
    response.set_cookie(settings.cookie(name), value, seconds, secure=settings.https, httponly=True, samesite="lax")


async def _move_session(caller: Principal, response: Response, to: Row) -> None:
    """Replace the caller's session with one in another of their workspaces. It ends when the old one would have."""
    await open_session(
        caller.gateway, response, to.id, to.member_id, token_hash=caller.token_hash, ends_by=caller.expires_at
    )
    await _end_session(caller)


async def move_on(caller: Principal, response: Response) -> None:
    """The caller's workspace is no longer theirs. Keep their browser signed in, if they have another."""
    if not caller.in_browser or caller.confined:
        return
    async with caller.read() as tx:
        others = await memberships_of(tx, caller.user_id)
        revoked = caller.token_hash and not await tx.first(select(callers).filter_by(secret_hash=caller.token_hash))
    if others and not revoked:
        await _move_session(caller, response, others[0])


async def _end_session(caller: Principal) -> None:
    async with caller.write() as tx:
        await tx.run(delete(credentials).filter_by(id=caller.credential_id, kind="session"))


@router.get("/session")
async def get_session(caller: Caller) -> Session:
    async with caller.read() as tx:
        user = await tx.get(users, caller.user_id)
        mine = await memberships_of(tx, caller.user_id)
        name = (await tx.get(workspaces, caller.workspace_id)).name
        novel_id = await tx.scalar(select(novels, novels.c.id).filter_by(id=caller.active_novel_id))
    return Session.model_validate(
        {
            "user": user,
            "workspace": {"id": caller.workspace_id, "name": name, "role": caller.role},
            "workspaces": [row for row in mine if row.id == caller.workspace_id or not caller.confined],
            "role": caller.role,
            "operator": caller.operator,
            "active_novel_id": novel_id,
            "confined": caller.confined,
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


@router.put("/session/workspace", status_code=204)
async def switch_workspace(caller: AccountHolder, choice: ActiveWorkspace, response: Response) -> None:
    """Every tab of the browser follows. One that sends `Roomy-Workspace` with the old id is refused from now on."""
    if not caller.in_browser:
        raise Invalid("browser_only", "A token stays in its workspace. Use a token of the other workspace.")
    async with caller.read() as tx:
        found = [row for row in await memberships_of(tx, caller.user_id) if row.id == choice.workspace_id]
    if not found:
        raise NotFound.of("workspace")
    if choice.workspace_id != caller.workspace_id:
        await _move_session(caller, response, found[0])


@router.delete("/session", status_code=204)
async def sign_out(caller: Caller, response: Response) -> None:
    """Ends a browser's session. An API token is revoked under /tokens."""
    await _end_session(caller)
    set_cookie(response, caller.gateway.settings, SESSION_COOKIE, "", 0)
