"""What keeps other sites out of a signed-in browser: the Host and cross-site checks, and the response headers."""

from collections.abc import Mapping
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from roomy_gateway.health import PROBES
from roomy_gateway.problems import problem
from roomy_gateway.settings import GatewaySettings

_PAGE_POLICY = (
    # The editor sets styles from script. Images never come from elsewhere: a model's answer could name one
    # whose address carries the manuscript away.
    b"default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; media-src 'self' blob:; "
    b"font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
_ALWAYS = [(b"x-content-type-options", b"nosniff"), (b"cross-origin-resource-policy", b"same-origin")]
_DATA = [*_ALWAYS, (b"content-security-policy", b"default-src 'none'; frame-ancestors 'none'")]
_PAGE = [
    *_ALWAYS,
    (b"content-security-policy", _PAGE_POLICY),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"permissions-policy", b"camera=(), geolocation=(), microphone=(self)"),
]
_HTTPS_ONLY = (b"strict-transport-security", b"max-age=31536000")


@lru_cache(maxsize=64)
def is_known_host(header: bytes, public_url: str | None, allowed: frozenset[str]) -> bool:
    """DNS rebinding needs a name that the other site controls, so any plain address is safe."""
    try:
        name = urlsplit(f"//{header.decode()}").hostname or ""
        if name not in ("localhost", urlsplit(public_url or "").hostname, *allowed):
            ip_address(name)
    except ValueError:
        return False
    return True


def is_cross_site(headers: Mapping[bytes, bytes], public_url: str | None) -> bool:
    """A script sends neither header. `same-site` is another port or subdomain, which is someone else's."""
    if site := headers.get(b"sec-fetch-site"):
        return site not in (b"same-origin", b"none")
    if origin := headers.get(b"origin"):
        return origin.partition(b"://")[2] != headers.get(b"host") and origin.decode("latin-1") != public_url
    return False


def _caching(path: str, status: int) -> bytes:
    if path.startswith(("/api/", "/auth/")):
        return b"no-store"
    # The build puts a hash of its content in each asset's name.
    return b"public, max-age=31536000, immutable" if path.startswith("/assets/") and status < 400 else b"no-cache"


class Security:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        settings: GatewaySettings = scope["app"].state.gateway.settings
        path, headers = scope["path"], dict(scope["headers"])
        is_api = path.startswith("/api/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = message["headers"] = [*message["headers"], *(_DATA if is_api else _PAGE)]
                if all(name != b"cache-control" for name, _ in sent):
                    sent.append((b"cache-control", _caching(path, message["status"])))
                if settings.https:
                    sent.append(_HTTPS_ONLY)
            await send(message)

        app = self._app
        if not (
            path in PROBES or is_known_host(headers.get(b"host", b""), settings.public_url, settings.allowed_hosts)
        ):
            app = problem(400, "unknown_host", "This host name is not in ROOMY_PUBLIC_URL or ROOMY_ALLOWED_HOSTS.")
        elif (is_api or scope["method"] not in ("GET", "HEAD")) and is_cross_site(headers, settings.public_url):
            app = problem(403, "cross_site_request", "Roomy takes no requests from other sites' pages.")
        await app(scope, receive, send_with_headers)
