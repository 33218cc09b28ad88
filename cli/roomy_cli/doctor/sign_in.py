"""The identity provider, from where the gateway stands."""

import httpx

from roomy_cli.doctor.findings import Finding
from roomy_gateway.settings import GatewaySettings

_SUBJECT = "identity provider"


async def check_identity_provider(settings: GatewaySettings) -> Finding:
    """A made-up code signs nobody in, but its refusal shows whether the client was recognised."""
    assert settings.oidc_client_id
    assert settings.oidc_client_secret
    client = settings.oidc_client_id, settings.oidc_client_secret.get_secret_value()
    grant = {"grant_type": "authorization_code", "code": "roomy-doctor", "redirect_uri": settings.oidc_callback_url}
    try:
        async with httpx.AsyncClient(timeout=10) as http:
            metadata = (await http.get(settings.oidc_metadata_url)).raise_for_status().json()
            refusal = await http.post(metadata["token_endpoint"], data=grant, auth=client)
    except httpx.RequestError as error:
        remedy = "Check ROOMY_OIDC_ISSUER, the network policies and, for a private authority, SSL_CERT_FILE."
        return Finding("FAIL", _SUBJECT, f"No answer ({error or type(error).__name__}). {remedy}")
    except (httpx.HTTPStatusError, ValueError, LookupError, TypeError):
        detail = f"{settings.oidc_metadata_url} does not describe one. Check ROOMY_OIDC_ISSUER."
        return Finding("FAIL", _SUBJECT, detail)
    if refusal.status_code == 401 or "invalid_client" in refusal.text:
        detail = "It refused the client. Check ROOMY_OIDC_CLIENT_ID and ROOMY_OIDC_CLIENT_SECRET."
        return Finding("FAIL", _SUBJECT, detail)
    return Finding("ok", _SUBJECT, f"It answers. The client's redirect address must be {settings.oidc_callback_url}.")
