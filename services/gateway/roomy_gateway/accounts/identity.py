"""From what an identity provider says about someone, to a member of a workspace."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from roomy_core.db import Database, Tx, select, update
from roomy_core.errors import Forbidden
from roomy_core.ids import new_id
from roomy_core.tables.accounts import users
from roomy_core.text import UNSTORABLE
from roomy_gateway.accounts.invitations import find_invitation, redeem
from roomy_gateway.accounts.people import add_workspace, memberships_of
from roomy_gateway.settings import GatewaySettings


@dataclass(frozen=True)
class Identity:
    # An account is never found by its address, which a provider may give to someone else later.
    subject: str
    name: str
    # Only an address that the provider has verified.
    email: str | None

    @classmethod
    def of(cls, issuer: str, claims: Mapping[str, Any]) -> "Identity":
        def text(claim: str) -> str:
            return UNSTORABLE.sub("", str(claims.get(claim) or "")).strip()

        email = text("email").lower() if claims.get("email_verified") in (True, "true") else ""
        name = text("name") or text("preferred_username") or email.partition("@")[0]
        return cls(f"{issuer} {claims['sub']}", name[:100].strip(), email or None)


def may_sign_up(identity: Identity, settings: GatewaySettings) -> bool:
    """Whether someone with no invitation gets a workspace. By default nobody does: a provider may know everyone."""
    domain = (identity.email or "").rpartition("@")[2]
    named = identity.email in settings.operator_emails or domain in settings.sign_up_domains
    return named or settings.sign_up == "anyone"


async def admit(
    db: Database, settings: GatewaySettings, identity: Identity, invitation_hash: str | None
) -> tuple[str, str]:
    """Returns the workspace and the member to sign in as. Nothing is stored about someone who is refused."""
    if invitation_hash:
        invitation = await find_invitation(db, invitation_hash)
        async with db.write(invitation.workspace_id) as tx:
            return tx.workspace_id, await redeem(tx, invitation, await _save(tx, identity, settings))
    async with db.write(new_id()) as tx:
        user = await tx.get(users, await _save(tx, identity, settings))
        if mine := await memberships_of(tx, user.id):
            latest = next((row for row in mine if row.id == user.last_workspace_id), mine[0])
            return latest.id, latest.member_id
        if not (user.operator or may_sign_up(identity, settings)):
            raise Forbidden("not_invited", "You need an invitation to use this Roomy.")
        return tx.workspace_id, await add_workspace(tx, identity.name or "Roomy", user.id)


async def _save(tx: Tx, identity: Identity, settings: GatewaySettings) -> str:
    values: dict[str, object] = {"name": identity.name, "email": identity.email}
    if identity.email in settings.operator_emails:
        values["operator"] = True
    user_id: str | None = await tx.scalar(select(users, users.c.id).filter_by(subject=identity.subject))
    if user_id:
        await tx.run(update(users).filter_by(id=user_id).values(values))
    else:
        await tx.add(users, {"id": (user_id := new_id()), "subject": identity.subject, **values})
    return user_id
