"""The ways into a session. These routes serve the sign-in page, and are no part of the API."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from roomy_core.errors import Forbidden, Unauthenticated
from roomy_core.ids import new_id
from roomy_core.tables.accounts import users
from roomy_gateway.accounts import oidc
from roomy_gateway.accounts.credentials import add_credential, hash_secret
from roomy_gateway.accounts.guests import GUEST
from roomy_gateway.accounts.invitations import find_invitation, redeem
from roomy_gateway.accounts.sessions import open_session
from roomy_gateway.accounts.shapes import Name, Role, Secret
from roomy_gateway.accounts.tokens import new_token
from roomy_gateway.deps import Gateway, Public, find_credential
from roomy_gateway.shapes import Reply

router = APIRouter(prefix="/auth", include_in_schema=False, max_body_size=4096)
router.include_router(oidc.router)


class Methods(Reply):
    oidc: bool
    personal: bool


class Newcomer(Secret):
    name: Name


class Offer(Reply):
    workspace: str
    role: Role


class SignInToken(Reply):
    token: str


@router.get("/methods")
async def sign_in_methods(gateway: Public) -> Methods:
    return Methods(oidc=bool(gateway.settings.oidc_issuer), personal=gateway.settings.personal)


async def _exchange(gateway: Gateway, token: str, response: Response) -> None:
    found = await find_credential(gateway.db, "token", token.strip())
    await open_session(
        gateway,
        response,
        found.workspace_id,
        found.member_id,
        token_hash=found.secret_hash,
        confined=found.confined,
        ends_by=found.expires_at,
    )


@router.post("/token", status_code=204)
async def sign_in_with_token(gateway: Public, secret: Secret, response: Response) -> None:
    await _exchange(gateway, secret.token, response)


@router.get("/link")
async def sign_in_with_link(gateway: Public, token: str = "") -> RedirectResponse:
    """The link that `roomy up` prints.

    A service with a public address refuses it: proxies log addresses, and one author could send another
    a link that signs them in to the sender's workspace.
    """
    if gateway.settings.public_url and not gateway.settings.personal:
        return RedirectResponse("/sign-in?error=link_not_allowed", 303)
    response = RedirectResponse("/", 303)
    try:
        await _exchange(gateway, token, response)
    except Unauthenticated:
        return RedirectResponse("/sign-in?error=link_invalid", 303)
    return response


@router.post("/invitation")
async def read_invitation(gateway: Public, secret: Secret) -> Offer:
    invitation = await find_invitation(gateway.db, hash_secret(secret.token))
    return Offer(workspace=invitation.name, role=invitation.role)


@router.post("/join", status_code=201)
async def join_with_invitation(gateway: Public, newcomer: Newcomer, response: Response) -> SignInToken:
    """Without an identity provider, an invitation makes the account, and a token is the way back into it."""
    if gateway.settings.oidc_issuer:
        raise Forbidden("sign_in_required", "Sign in to accept this invitation.")
    invitation = await find_invitation(gateway.db, hash_secret(newcomer.token))
    user_id, token = new_id(), new_token()
    async with gateway.db.write(invitation.workspace_id) as tx:
        await tx.add(users, {"id": user_id, "subject": GUEST + user_id, "name": newcomer.name})
        await add_credential(tx, await redeem(tx, invitation, user_id), token, name=newcomer.name)
    await _exchange(gateway, token, response)
    return SignInToken(token=token)
