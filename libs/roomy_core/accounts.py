"""Workspaces, members and their credentials."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from roomy_core.db import Tx
from roomy_core.ids import new_id
from roomy_core.tables.accounts import credentials, members, users, workspaces


def hash_secret(secret: str) -> str:
    # Secrets are long and random, so a slow hash would only slow every request.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Owner:
    user_id: str
    member_id: str


async def found_workspace(tx: Tx, name: str, subject: str, *, operator: bool = False) -> Owner:
    """Create the transaction's workspace, with a new user as its owner."""
    owner = Owner(new_id(), new_id())
    await tx.add(users, {"id": owner.user_id, "subject": subject, "operator": operator})
    await tx.add(workspaces, {"id": tx.workspace_id, "name": name})
    await tx.add(members, {"id": owner.member_id, "user_id": owner.user_id, "role": "owner"})
    return owner


async def add_credential(
    tx: Tx,
    member_id: str,
    secret: str,
    *,
    kind: str = "token",
    name: str = "",
    active_novel_id: str | None = None,
    expires_at: datetime | None = None,
    token_hash: str | None = None,
    confined: bool = False,
) -> str:
    credential_id = new_id()
    await tx.add(
        credentials,
        {
            "id": credential_id,
            "member_id": member_id,
            "kind": kind,
            "secret_hash": hash_secret(secret),
            "name": name,
            "active_novel_id": active_novel_id,
            "expires_at": expires_at,
            "token_hash": token_hash,
            "confined": confined,
        },
    )
    return credential_id
