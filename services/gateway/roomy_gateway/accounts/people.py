"""Who belongs where."""

from collections.abc import Sequence

from sqlalchemy import bindparam

from roomy_core.db import Row, Tx, delete, select
from roomy_core.ids import new_id
from roomy_core.tables.accounts import members, memberships, users, workspaces

_OF_USER = (
    select(memberships, memberships.c.workspace_id.label("id"), *memberships.c["name", "role", "member_id"])
    .where(memberships.c.user_id == bindparam("user_id"))
    .order_by(memberships.c.name, memberships.c.workspace_id)
)


async def memberships_of(tx: Tx, user_id: str) -> Sequence[Row]:
    return await tx.all(_OF_USER, user_id=user_id)


async def add_member(tx: Tx, user_id: str, role: str) -> str:
    await tx.add(members, {"id": (member_id := new_id()), "user_id": user_id, "role": role})
    return member_id


async def add_workspace(tx: Tx, name: str, user_id: str) -> str:
    """Create the transaction's workspace for an existing user. Returns the owner's member id."""
    await tx.add(workspaces, {"id": tx.workspace_id, "name": name})
    return await add_member(tx, user_id, "owner")


async def forget_if_homeless(tx: Tx, user_ids: Sequence[str]) -> None:
    """A name and an address are kept only for someone who still has a workspace, or is an operator."""
    belongs = select(memberships).where(memberships.c.user_id == users.c.id).exists()
    await tx.run(delete(users).where(users.c.id.in_(user_ids), ~users.c.operator, ~belongs))
