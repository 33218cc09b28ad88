"""People who came by invitation where there is no identity provider. Their sign-in token is their only way in.

It is stored in one workspace but opens all of theirs, so it must not end with that one membership.
"""

from collections.abc import Sequence

from sqlalchemy import ColumnElement

from roomy_core.db import Database, Row, Tx, select
from roomy_core.tables.accounts import credentials, members, users
from roomy_gateway.accounts.people import memberships_of

GUEST = "invited:"

_KEPT = ("id", "kind", "secret_hash", "name", "created_at")
_SIGN_IN_TOKENS = (
    select(credentials, *credentials.c[_KEPT], members.c.user_id)
    .join(members)
    .join(users)
    .where(credentials.c.kind == "token", ~credentials.c.confined, users.c.subject.startswith(GUEST))
)


async def sign_in_tokens(tx: Tx, *which: ColumnElement[bool]) -> Sequence[Row]:
    return await tx.all(_SIGN_IN_TOKENS.where(*which))


async def carry_over(db: Database, deleted: Sequence[Row]) -> None:
    """Stores each token again in another of its holder's workspaces, if they have one."""
    for token in deleted:
        async with db.read(None) as tx:
            others = await memberships_of(tx, token.user_id)
        if home := min(others, key=lambda row: row.role != "owner", default=None):
            async with db.write(home.id) as tx:
                await tx.add(credentials, {"member_id": home.member_id} | {key: token._mapping[key] for key in _KEPT})
