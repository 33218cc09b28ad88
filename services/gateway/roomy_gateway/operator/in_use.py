"""The little that any author may know about the models."""

from typing import Literal

from cachetools import TTLCache
from fastapi import APIRouter

from roomy_core.proto.router_admin_pb2 import GetRoutesRequest, RouteTable
from roomy_core.rpc import Peer
from roomy_core.tables.accounts import workspaces
from roomy_gateway.deps import Caller, Principal
from roomy_gateway.operator.admin import admin, ask
from roomy_gateway.shapes import Reply

router = APIRouter()

# Every chat page asks, and the router reads its database to answer.
_tables: TTLCache[Peer, RouteTable] = TTLCache(maxsize=8, ttl=2)


class ModelInUse(Reply):
    kind: Literal["none", "trial", "configured"]
    """What answers in chat."""
    dictation: bool
    """Whether transcription has a route that this workspace allows."""
    can_connect: bool
    """Whether the caller can connect a model from the browser."""


def forget_routes(caller: Principal) -> None:
    _tables.pop(caller.gateway.router, None)


async def recent_routes(caller: Principal) -> RouteTable:
    table = _tables.get(caller.gateway.router)
    if table is None:
        table = _tables[caller.gateway.router] = await ask(caller, admin(caller).GetRoutes, GetRoutesRequest())
    return table


@router.get("/model")
async def get_model_in_use(caller: Caller) -> ModelInUse:
    table = await recent_routes(caller)
    async with caller.read() as tx:
        (allowed,) = await tx.get(workspaces, caller.workspace_id, workspaces.c.allowed_providers)
    providers = {
        route.scope: [target.partition("/")[0] for target in (route.primary, route.fallback) if target]
        for route in table.routes
    }
    chat = providers["chat"]
    return ModelInUse(
        kind="none" if not chat else "trial" if chat[0] == "trial" else "configured",
        dictation=any(allowed is None or name in allowed for name in providers["transcription"]),
        can_connect=table.can_connect and caller.operator,
    )
