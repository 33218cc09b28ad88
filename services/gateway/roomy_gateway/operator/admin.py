"""Calls to the router's admin service."""

from typing import TYPE_CHECKING, TypeVar
from weakref import WeakKeyDictionary

from grpc import aio

from roomy_core.proto.router_admin_pb2_grpc import RouterAdminStub
from roomy_core.rpc import Peer
from roomy_core.tables.accounts import users
from roomy_gateway.deps import Principal

if TYPE_CHECKING:
    from roomy_core.proto.router_admin_pb2_grpc import RouterAdminAsyncStub

Question = TypeVar("Question")
Answer = TypeVar("Answer")

# The router keeps each provider's own deadlines, and a server on the author's computer may first load its model.
MODEL_SECONDS = 660

_stubs: "WeakKeyDictionary[Peer, RouterAdminAsyncStub]" = WeakKeyDictionary()


def admin(caller: Principal) -> "RouterAdminAsyncStub":
    peer = caller.gateway.router
    if peer not in _stubs:
        _stubs[peer] = RouterAdminStub(peer.channel)
    return _stubs[peer]


async def ask(
    caller: Principal, method: "aio.UnaryUnaryMultiCallable[Question, Answer]", question: Question, seconds: float = 20
) -> Answer:
    peer = caller.gateway.router
    with peer.errors():
        return await method(question, metadata=peer.metadata(), timeout=seconds)


async def actor(caller: Principal) -> str:
    """Who the audit trail names."""
    async with caller.read() as tx:
        user = await tx.get(users, caller.user_id)
    return str(user.email or user.name or user.id)
