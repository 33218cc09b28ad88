"""Sessions and tokens as they are stored: by their hash."""

import hashlib
from datetime import datetime

from roomy_core.db import Tx
from roomy_core.ids import new_id
from roomy_core.tables.accounts import credentials


def hash_secret(secret: str) -> str:
    # Secrets are long and random, so a slow hash would only slow every request.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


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
