"""The first owner, whose API token comes from the settings."""

from contextlib import suppress

from roomy_core.accounts import add_credential, hash_secret
from roomy_core.db import Database, Tx, delete, select, update
from roomy_core.errors import Conflict
from roomy_core.ids import new_id
from roomy_core.tables.accounts import credentials, members, users, workspaces
from roomy_gateway.accounts.people import add_member
from roomy_gateway.runs.ending import lock_workspace

FIRST_WORKSPACE = "00000000-0000-7000-8000-000000000001"
FIRST_OWNER = "bootstrap"
TOKEN_NAME = "ROOMY_BOOTSTRAP_TOKEN"


async def ensure_first_owner(db: Database, token: str) -> None:
    """Safe when several replicas start together. A new token replaces the old one and ends its sessions."""
    with suppress(Conflict):
        async with db.write(FIRST_WORKSPACE) as tx:
            if not await tx.first(select(workspaces).filter_by(id=FIRST_WORKSPACE)):
                await tx.add(workspaces, {"id": FIRST_WORKSPACE, "name": "Roomy"})
    async with db.write(FIRST_WORKSPACE) as tx:
        await lock_workspace(tx)
        member_id = await _first_member(tx)
        if not await tx.first(select(credentials).filter_by(secret_hash=hash_secret(token))):
            await tx.run(delete(credentials).filter_by(member_id=member_id, name=TOKEN_NAME, confined=False))
            await add_credential(tx, member_id, token, name=TOKEN_NAME)


async def _first_member(tx: Tx) -> str:
    user_id = await tx.scalar(select(users, users.c.id).filter_by(subject=FIRST_OWNER))
    if not user_id:
        await tx.add(users, {"id": (user_id := new_id()), "subject": FIRST_OWNER})
    await tx.run(update(users).filter_by(id=user_id).values(operator=True))
    member_id: str | None = await tx.scalar(select(members, members.c.id).filter_by(user_id=user_id))
    return member_id or await add_member(tx, user_id, "owner")
