"""OpenID Connect's code flow. Authlib makes and checks the state, the nonce, the PKCE verifier and the ID token."""

import logging
from functools import cache
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from itsdangerous import URLSafeTimedSerializer
from pydantic import SecretStr

from roomy_core.errors import NotFound, RoomyError, Unavailable
from roomy_gateway.accounts.credentials import hash_secret
from roomy_gateway.accounts.identity import Identity, admit
from roomy_gateway.accounts.sessions import open_session, set_cookie
from roomy_gateway.deps import Public
from roomy_gateway.settings import GatewaySettings
from roomy_gateway.shapes import Body, Reply

router = APIRouter(prefix="/oidc")
log = logging.getLogger(__name__)

# The sign-in under way. It is in a signed cookie, so that any replica can finish it.
FLOW_COOKIE = "roomy_sign_in"
FLOW_SECONDS = 900


class Start(Body):
    invitation: str | None = None


class Started(Reply):
    url: str


@cache
def _client(metadata_url: str, client_id: str, secret: SecretStr) -> Any:
    from authlib.integrations.starlette_client import OAuth

    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=secret.get_secret_value(),
        server_metadata_url=metadata_url,
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256", "timeout": 10},
    )


def _provider(settings: GatewaySettings) -> Any:
    if not (settings.oidc_issuer and settings.oidc_client_id and settings.oidc_client_secret):
        raise NotFound("oidc_not_configured", "This Roomy has no identity provider. Sign in with a token.")
    return _client(settings.oidc_metadata_url, settings.oidc_client_id, settings.oidc_client_secret)


def _signer(settings: GatewaySettings) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(settings.accepted_tokens, salt=FLOW_COOKIE)


def _report(error: Exception) -> None:
    # Only the kind: a message can repeat what the provider or the browser sent.
    kind = type(error).__name__, getattr(error, "error", "")
    log.warning("OpenID Connect failed: %s %.40r. `roomy doctor` checks its settings.", *kind)


@router.post("/start")
async def start_oidc(gateway: Public, start: Start, request: Request, response: Response) -> Started:
    """A POST, so that no other site can make a browser accept an invitation."""
    settings, provider = gateway.settings, _provider(gateway.settings)
    request.scope["session"] = {"invitation": start.invitation and hash_secret(start.invitation)}
    try:
        redirect = await provider.authorize_redirect(request, settings.oidc_callback_url)
    except Exception as error:
        _report(error)
        raise Unavailable("oidc_unavailable", "The identity provider is not answering. Try again shortly.") from None
    set_cookie(response, settings, FLOW_COOKIE, _signer(settings).dumps(request.session), FLOW_SECONDS)
    return Started(url=redirect.headers["location"])


async def _identify(settings: GatewaySettings, request: Request) -> Identity:
    provider, flow = _provider(settings), request.cookies.get(settings.cookie(FLOW_COOKIE), "")
    try:
        request.scope["session"] = _signer(settings).loads(flow, max_age=FLOW_SECONDS)
        token = await provider.authorize_access_token(request)
        claims = token["userinfo"]
        if "email" not in claims and provider.server_metadata.get("userinfo_endpoint"):
            profile = await provider.userinfo(token=token)
            # Only the ID token is signed, so the profile counts only if it is about the same person.
            if profile.get("sub") == claims["sub"]:
                claims = claims | profile
        return Identity.of(token["userinfo"]["iss"], claims)
    except Exception as error:
        _report(error)
        raise RoomyError("sign_in_failed", "The identity provider did not confirm this sign-in.") from None


@router.get("/callback")
async def finish_oidc(gateway: Public, request: Request) -> RedirectResponse:
    settings, response = gateway.settings, RedirectResponse("/", 303)
    try:
        identity = await _identify(settings, request)
        await open_session(
            gateway, response, *await admit(gateway.db, settings, identity, request.session["invitation"])
        )
    except RoomyError as error:
        response = RedirectResponse(f"/sign-in?error={error.code}", 303)
    set_cookie(response, settings, FLOW_COOKIE, "", 0)
    return response
