"""Clears away expired sessions, tokens and invitations. They stop working on time whether or not this has run."""

from roomy_core.db import Database, delete, select
from roomy_core.tables.accounts import callers, credentials, invitation_links, invitations
from roomy_core.tables.schema import now


async def sweep(db: Database) -> None:
    for view, table in ((callers, credentials), (invitation_links, invitations)):
        for row in await db.peek(select(view, view.c.workspace_id).where(view.c.expires_at < now()).distinct()):
            async with db.write(row.workspace_id) as tx:
                await tx.run(delete(table).where(table.c.expires_at < now()))
