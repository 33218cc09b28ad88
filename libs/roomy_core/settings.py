from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class ServiceSettings(BaseSettings):
    """What every service reads from `ROOMY_*` variables. Each service extends it."""

    model_config = SettingsConfigDict(
        env_prefix="ROOMY_", env_ignore_empty=True, hide_input_in_errors=True, extra="ignore"
    )

    service_token: SecretStr = Field(min_length=16)
    host: str = "127.0.0.1"
    port: int = 0
    router_address: str = "127.0.0.1:50052"
    drain_seconds: float = 25
