from ipaddress import ip_address
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, SecretStr, field_validator, model_validator
from pydantic_settings import NoDecode

from roomy_core.limits import UPLOAD_BYTES
from roomy_core.settings import SHORTEST_TOKEN, ServiceSettings
from roomy_gateway.credits.prices import DEFAULTS, Price


def _split(value: object) -> object:
    return value.lower().replace(",", " ").split() if isinstance(value, str) else value


Names = Annotated[frozenset[str], NoDecode, BeforeValidator(_split)]


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class GatewaySettings(ServiceSettings):
    port: int = 8000
    orchestrator_address: str = "127.0.0.1:50051"
    bootstrap_token: SecretStr | None = None
    # True in `roomy up`: one author on their own machine.
    personal: bool = False
    # Per workspace; 0 is no limit.
    runs_per_minute: int = Field(60, ge=0)
    # Unset, it is 20, or a third of the runs a minute.
    runs_in_progress: int | None = None
    credits: bool = False
    prices: dict[str, Price] = Field(default_factory=dict)
    # The workers' search service, read here only so that an owner can allow it.
    search: str | None = None
    # The largest Portable Workspace, exported or imported.
    archive_megabytes: int = Field(UPLOAD_BYTES >> 20, ge=1)
    # Per replica. One workspace may hold half of either.
    max_requests: int = Field(1024, ge=2)
    max_streams: int = Field(4096, ge=2)

    # The address that browsers use, such as https://roomy.example.org.
    public_url: str | None = None
    allowed_hosts: Names = frozenset()
    session_days: int = Field(14, ge=1, le=400)
    workspaces_per_user: int = 3
    oidc_issuer: str | None = None
    oidc_client_id: str | None = None
    oidc_client_secret: SecretStr | None = None
    sign_up: Literal["invited", "anyone"] = "invited"
    sign_up_domains: Names = frozenset()
    operator_emails: Names = frozenset()

    @property
    def https(self) -> bool:
        return (self.public_url or "").startswith("https:")

    @property
    def oidc_metadata_url(self) -> str:
        return f"{(self.oidc_issuer or '').rstrip('/')}/.well-known/openid-configuration"

    @property
    def oidc_callback_url(self) -> str:
        return f"{self.public_url}/auth/oidc/callback"

    def cookie(self, name: str) -> str:
        # The prefix keeps a sibling subdomain from planting a cookie of its own.
        return f"__Host-{name}" if self.https else name

    @field_validator("public_url", "oidc_issuer")
    @classmethod
    def _encrypted(cls, url: str | None) -> str | None:
        parts = urlsplit(url or "")
        if url and not (parts.hostname and (parts.scheme == "https" or _is_loopback(parts.hostname))):
            raise ValueError("must start with https://, unless it is on this machine")
        return url

    @field_validator("public_url")
    @classmethod
    def _origin(cls, url: str | None) -> str | None:
        if url and urlsplit(url).path.strip("/"):
            raise ValueError("must have no path: Roomy needs a host name to itself")
        return url and url.rstrip("/").lower()

    @field_validator("prices")
    @classmethod
    def _of_known_actions(cls, prices: dict[str, Price]) -> dict[str, Price]:
        if unknown := sorted(prices.keys() - DEFAULTS.keys()):
            raise ValueError(f'"{unknown[0]}" is none of {", ".join(DEFAULTS)}')
        return prices

    @model_validator(mode="after")
    def _has_its_secrets(self) -> Self:
        oidc = ("oidc_issuer", "oidc_client_id", "oidc_client_secret")
        missing = [f"ROOMY_{name.upper()}" for name in (*oidc, "public_url") if not getattr(self, name)]
        if missing and any(getattr(self, name) for name in oidc):
            raise ValueError(f"OpenID Connect also needs {', '.join(missing)}.")
        if self.public_url or not _is_loopback(self.host):
            if not (self.bootstrap_token or self.oidc_issuer):
                raise ValueError("Nobody could sign in. Set ROOMY_BOOTSTRAP_TOKEN, or ROOMY_OIDC_ISSUER.")
            if self.bootstrap_token and len(self.bootstrap_token) < SHORTEST_TOKEN:
                raise ValueError(f"ROOMY_BOOTSTRAP_TOKEN needs at least {SHORTEST_TOKEN} random characters.")
        return self
