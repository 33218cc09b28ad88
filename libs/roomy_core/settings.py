from typing import Annotated

from pydantic import AfterValidator, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

SHORTEST_TOKEN = 16


def _fits_a_header(token: SecretStr) -> SecretStr:
    text = token.get_secret_value()
    if len(text) < SHORTEST_TOKEN or not (text.isascii() and text.isprintable()):
        raise ValueError(f"needs at least {SHORTEST_TOKEN} random ASCII characters, on one line")
    return token


ServiceToken = Annotated[SecretStr, AfterValidator(_fits_a_header)]


class ServiceSettings(BaseSettings):
    """What every service reads from `ROOMY_*` variables. Each service extends it."""

    model_config = SettingsConfigDict(
        env_prefix="ROOMY_",
        env_ignore_empty=True,
        hide_input_in_errors=True,
        extra="ignore",
        # A Kubernetes Secret that was made from a file or with `echo` ends in a newline.
        str_strip_whitespace=True,
    )

    service_token: ServiceToken
    # Accepted but never sent, so that the token can change while old and new pods run side by side.
    spare_service_token: ServiceToken | None = None
    host: str = "127.0.0.1"
    port: int = 0
    router_address: str = "127.0.0.1:50052"
    drain_seconds: float = 25

    @property
    def accepted_tokens(self) -> list[str]:
        """The one that is sent comes last."""
        return [token.get_secret_value() for token in (self.spare_service_token, self.service_token) if token]
