"""What a route can ask for: the gateway's collaborators and the signed-in caller."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated
from weakref import WeakValueDictionary

from fastapi import Depends, Request
from sqlalchemy import bindparam

from roomy_core.db import Database, Row, Tx, select
from roomy_core.errors import Conflict, Forbidden, NotFound, Unauthenticated
from roomy_core.rpc import Peer
from roomy_core.tables.accounts import callers
from roomy_core.tables.schema import now
from roomy_gateway.accounts.credentials import hash_secret
from roomy_gateway.portable.durability import Durability
from roomy_gateway.runs.orchestrators import Orchestrators
from roomy_gateway.settings import GatewaySettings
from roomy_gateway.shapes import refuse_unstorable

SESSION_COOKIE = "roomy_session"
# A page names the workspace that it shows, because another tab may have switched the session since.
WORKSPACE_HEADER = "roomy-workspace"
_FROM_ANY_TAB = (("DELETE", "/api/v1/session"), ("PUT", "/api/v1/session/workspace"))
# Writers wait on their workspace's locks. Unbounded, one workspace would hold every pooled connection.
WRITERS_PER_WORKSPACE = 3

_BY_SECRET = select(callers).where(callers.c.secret_hash == bindparam("hash"), callers.c.kind == bindparam("as_kind"))


@dataclass(frozen=True)
class Gateway:
    settings: GatewaySettings
    db: Database
    orchestrators: Orchestrators
    router: Peer
    durability: Durability = field(default_factory=Durability)
    writers: WeakValueDictionary[str, asyncio.Semaphore] = field(default_factory=WeakValueDictionary)


@dataclass(frozen=True)
class Principal:
    """A member of one workspace. Its transactions see that workspace alone."""

    gateway: Gateway
    workspace_id: str
    user_id: str
    member_id: str
    credential_id: str
    role: str
    operator: bool
    in_browser: bool
    active_novel_id: str | None
    # The API token behind this request: the one it carries, or the one that opened its session.
    token_hash: str | None = None
    confined: bool = False
    expires_at: datetime | None = None

    def read(self) -> AbstractAsyncContextManager[Tx]:
        return self.gateway.db.read(self.workspace_id)

    @asynccontextmanager
    async def write(self) -> AsyncIterator[Tx]:
        turn = self.gateway.writers.setdefault(self.workspace_id, asyncio.Semaphore(WRITERS_PER_WORKSPACE))
        async with turn, self.gateway.db.write(self.workspace_id) as tx:
            yield tx


async def find_credential(db: Database, kind: str, secret: str) -> Row:
    found = await db.peek(_BY_SECRET, hash=hash_secret(secret), as_kind=kind) if secret else ()
    if not found or (found[0].expires_at and found[0].expires_at < now()):
        raise Unauthenticated("not_signed_in", "Sign in, or send a valid API token as `Authorization: Bearer`.")
    return found[0]


async def identify(request: Request) -> Principal:
    gateway: Gateway = request.app.state.gateway
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    kind = "token"
    if scheme.lower() != "bearer":
        kind, secret = "session", request.cookies.get(gateway.settings.cookie(SESSION_COOKIE), "")
    row = await find_credential(gateway.db, kind, secret.strip())
    shown = request.headers.get(WORKSPACE_HEADER)
    if shown and shown != row.workspace_id and (request.method, request.scope["path"]) not in _FROM_ANY_TAB:
        raise Conflict("workspace_changed", "This browser has switched to another workspace. Switch back, or reload.")
    if "\x00" in request.scope["path"]:
        raise NotFound("not_found", "No id holds a NUL character.")
    if request.scope["query_string"]:
        refuse_unstorable([value for _, value in request.query_params.multi_items()])
    return Principal(
        gateway=gateway,
        workspace_id=row.workspace_id,
        user_id=row.user_id,
        member_id=row.member_id,
        credential_id=row.credential_id,
        role=row.role,
        operator=row.operator,
        in_browser=kind == "session",
        active_novel_id=row.active_novel_id,
        token_hash=row.token_hash if kind == "session" else row.secret_hash,
        confined=row.confined,
        expires_at=row.expires_at,
    )


async def authenticate(request: Request) -> Principal:
    """The caller whom `admission` identified before the request reached its route."""
    caller: Principal = request.scope["user"]
    return caller


async def _gateway(request: Request) -> Gateway:
    gateway: Gateway = request.app.state.gateway
    return gateway


# For the few routes that come before sign-in.
Public = Annotated[Gateway, Depends(_gateway)]
Caller = Annotated[Principal, Depends(authenticate)]


async def require_owner(caller: Caller) -> Principal:
    if caller.role != "owner":
        raise Forbidden("owner_only", "Only an owner of this workspace can do that.")
    return caller


async def require_operator(caller: Caller) -> Principal:
    if not caller.operator:
        raise Forbidden("operator_only", "Only an operator of this installation can do that.")
    return caller


async def require_whole_account(caller: Caller) -> Principal:
    if caller.confined:
        raise Forbidden("sign_in_required", "An API token is good for one workspace's work only. Sign in to do that.")
    return caller


AccountHolder = Annotated[Principal, Depends(require_whole_account)]
Owner = Annotated[Principal, Depends(require_owner)]
Operator = Annotated[Principal, Depends(require_operator)]
