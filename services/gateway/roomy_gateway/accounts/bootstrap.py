from roomy_core.accounts import add_credential, found_workspace
from roomy_core.db import Database, select
from roomy_core.tables.accounts import users

FIRST_WORKSPACE = "00000000-0000-7000-8000-000000000001"
FIRST_OWNER = "bootstrap"


async def ensure_first_owner(db: Database, token: str) -> None:
    async with db.write(FIRST_WORKSPACE) as tx:
        if not await tx.first(select(users).where(users.c.subject == FIRST_OWNER)):
            owner = await found_workspace(tx, "Roomy", FIRST_OWNER, operator=True)
            await add_credential(tx, owner.member_id, token, name="bootstrap")
