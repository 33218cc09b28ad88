"""The first owner, whose API token comes from the settings."""

from contextlib import suppress

from roomy_core.db import Database, Tx, delete, select, update
from roomy_core.errors import Conflict
from roomy_core.ids import new_id
from roomy_core.tables.accounts import credentials, members, users, workspaces
from roomy_gateway.accounts.credentials import add_credential, hash_secret
from roomy_gateway.accounts.people import add_member
from roomy_gateway.runs.ending import lock_workspace
from roomy_gateway.settings import GatewaySettings

FIRST_WORKSPACE = "00000000-0000-7000-8000-000000000001"
FIRST_OWNER = "bootstrap"
TOKEN_NAME = "ROOMY_BOOTSTRAP_TOKEN"


async def follow_bootstrap_token(db: Database, settings: GatewaySettings) -> None:
    """The token works for as long as the settings name it, unless nothing else would let anyone in."""
    if settings.bootstrap_token:
        # Other people see the name in lists and in the audit trail. An author who is alone needs none.
        name = "" if settings.personal else "First owner"
        await ensure_first_owner(db, settings.bootstrap_token.get_secret_value(), name)
    elif settings.oidc_issuer:
        async with db.write(FIRST_WORKSPACE) as tx:
            await _revoke(tx)


async def ensure_first_owner(db: Database, token: str, name: str = "") -> None:
    """Safe when several replicas start together. A new token replaces the old one and ends its sessions."""
    with suppress(Conflict):
        async with db.write(FIRST_WORKSPACE) as tx:
            if not await tx.first(select(workspaces).filter_by(id=FIRST_WORKSPACE)):
                await tx.add(workspaces, {"id": FIRST_WORKSPACE, "name": "Roomy"})
    async with db.write(FIRST_WORKSPACE) as tx:
        await lock_workspace(tx)
        member_id = await _first_member(tx, name)
        if not await tx.first(select(credentials).filter_by(secret_hash=hash_secret(token))):
            await _revoke(tx)
            await add_credential(tx, member_id, token, name=TOKEN_NAME)


async def _revoke(tx: Tx) -> None:
    first = select(members, members.c.id).join(users).where(users.c.subject == FIRST_OWNER)
    await tx.run(delete(credentials).filter_by(member_id=await tx.scalar(first), name=TOKEN_NAME, confined=False))


async def _first_member(tx: Tx, name: str) -> str:
    user_id = await tx.scalar(select(users, users.c.id).filter_by(subject=FIRST_OWNER))
    if not user_id:
        await tx.add(users, {"id": (user_id := new_id()), "subject": FIRST_OWNER})
    await tx.run(update(users).filter_by(id=user_id).values(operator=True, name=name))
    member_id: str | None = await tx.scalar(select(members, members.c.id).filter_by(user_id=user_id))
    return member_id or await add_member(tx, user_id, "owner")
