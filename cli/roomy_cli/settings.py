"""The settings of a process, as against those of the services in it."""

from typing import Literal

from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings

from roomy_core.errors import Invalid
from roomy_core.settings import ServiceSettings


class ProcessSettings(BaseSettings):
    model_config = ServiceSettings.model_config

    database_url: SecretStr | None = None
    database_pool: int = Field(8, ge=1)
    amqp_url: SecretStr | None = None
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] | None = None

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, level: str | None) -> str | None:
        return level and level.upper()

    def require(self, name: Literal["database_url", "amqp_url"]) -> None:
        if getattr(self, name) is None:
            raise Invalid("bad_setting", f"ROOMY_{name.upper()} is not set.")


class HostedSettings(ProcessSettings):
    # Any free port by default, so that services and their replicas can share a machine.
    metrics_port: int = Field(0, ge=0, le=65535)
    # Unset, it is the service's own `host`.
    metrics_host: str | None = None
    start_wait_seconds: float = Field(0, ge=0)
    call_retention_days: int = Field(90, ge=0, le=36500)
