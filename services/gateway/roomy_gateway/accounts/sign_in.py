"""The ways into a session. These routes serve the sign-in page, and are no part of the API."""

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from roomy_core.errors import Unauthenticated
from roomy_gateway.accounts.sessions import open_session
from roomy_gateway.deps import Gateway, Public, find_credential
from roomy_gateway.schemas import Body, Reply

router = APIRouter(prefix="/auth", include_in_schema=False)


class Methods(Reply):
    oidc: bool
    token: bool
    personal: bool


class Secret(Body):
    token: str


@router.get("/methods")
async def sign_in_methods(gateway: Public) -> Methods:
    return Methods(oidc=False, token=True, personal=gateway.settings.personal)


async def _exchange(gateway: Gateway, token: str, response: Response) -> None:
    found = await find_credential(gateway.db, "token", token.strip())
    await open_session(
        gateway, response, found.workspace_id, found.member_id, token_hash=found.secret_hash, ends_by=found.expires_at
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
