import re
from typing import Annotated, Self

from pydantic import AnyHttpUrl, Field, SecretStr, field_validator, model_validator
from pydantic_settings import BaseSettings

from roomy_core.settings import ServiceSettings


class SnapshotSettings(BaseSettings):
    model_config = ServiceSettings.model_config

    snapshot_url: str | None = None
    snapshot_endpoint: AnyHttpUrl | None = None
    snapshot_region: Annotated[str, Field(pattern=r"^[\w-]+$")] = "us-east-1"
    snapshot_access_key_id: SecretStr = SecretStr("")
    snapshot_secret_access_key: SecretStr = SecretStr("")
    snapshot_seconds: float = Field(10, ge=0, le=86400)
    snapshot_days: int = Field(7, ge=0, le=900)

    @field_validator("snapshot_url")
    @classmethod
    def _names_a_bucket(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"s3://\w[\w.-]*(/\w[\w.-]*)*/?", url, re.ASCII):
            raise ValueError("must look like s3://bucket/folder")
        return url and url.rstrip("/")

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        keys = (self.snapshot_access_key_id, self.snapshot_secret_access_key)
        if self.snapshot_url and not all(re.fullmatch(r"[!-~]+", key.get_secret_value()) for key in keys):
            raise ValueError(
                "ROOMY_SNAPSHOT_URL also needs ROOMY_SNAPSHOT_ACCESS_KEY_ID and ROOMY_SNAPSHOT_SECRET_ACCESS_KEY, "
                "without spaces"
            )
        if not self.snapshot_url and (self.snapshot_endpoint or any(keys)):
            raise ValueError("Snapshots also need ROOMY_SNAPSHOT_URL")
        return self
