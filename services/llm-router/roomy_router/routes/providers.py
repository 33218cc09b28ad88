"""A provider's address, limits and differences from the others, all as data."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_validator

from roomy_core.proxies import LOOPBACK


class Table(BaseModel):
    """A table of the routes file. A misspelt key is an error, and no error quotes a value."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, allow_inf_nan=False)


class Price(Table):
    """US dollars for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(None, ge=0)
    cache_write: float | None = Field(None, ge=0)


class Model(Table):
    context_window: int | None = Field(None, ge=1024, le=100_000_000)
    price: Price | None = None
    body: dict[str, Any] = {}


class Provider(Table):
    name: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,39}$")
    label: str = ""
    kind: Literal["openai-compatible", "anthropic", "gemini"]
    base_url: str
    api_key: SecretStr | None = None
    api_key_env: list[str] = []
    context_window: int = Field(ge=1024, le=100_000_000)
    small_model: bool = False
    upstream: str | None = None
    aggregator: bool = False
    aggregator_slugs: list[str] = []
    """What an aggregator calls this vendor."""

    slots: int = Field(200, ge=1)
    first_text_seconds: float = Field(30, gt=0)
    idle_seconds: float = Field(30, gt=0)
    total_seconds: float = Field(600, gt=0)
    retries: int = Field(0, ge=0, le=1)

    structured: Literal["schema", "portable-schema", "json"] = "schema"
    streams: Literal["always", "prose", "never"] = "always"
    output_cap_field: Literal["max_tokens", "max_completion_tokens"] = "max_tokens"
    reasoning_tokens: int = Field(0, ge=0)
    """Added to the output cap, which a model's hidden reasoning also spends."""
    ask_usage: bool = True
    cache: Literal["automatic", "key", "marks"] = "automatic"
    system_suffix: str = ""
    body: dict[str, Any] = {}
    language_field: Literal["language", "languages[]"] = "language"
    """Where a transcription request names its language."""
    price_list: str | None = None
    suggested: dict[str, str] = {}
    """A model for each scope, or for the `default` one."""
    models: dict[str, Model] = {}

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        url = url.strip().rstrip("/")
        problem = ValueError("must look like http://host:port/v1, with no password or query")
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            raise problem from None
        if not usable or not url.isascii() or not url.isprintable() or set(url) & set("@?# "):
            raise problem
        return url

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr | None) -> SecretStr | None:
        text = key.get_secret_value().strip() if key else ""
        if not (text.isascii() and text.isprintable()):
            raise ValueError("holds characters that no key has; copy it again")
        return SecretStr(text) if text else None

    @field_validator("api_key_env", mode="before")
    @classmethod
    def _one_or_several(cls, names: object) -> object:
        names = [names] if isinstance(names, str) else names
        # Errors quote the name, so a key pasted here by mistake must not get through.
        if isinstance(names, list) and not all(re.fullmatch("[A-Z_][A-Z0-9_]*", str(name)) for name in names):
            raise ValueError("must be the name of an environment variable, such as LAB_API_KEY")
        return names

    @cached_property
    def address(self) -> str:
        parts = urlsplit(self.base_url)
        host = "localhost" if parts.hostname in LOOPBACK else parts.hostname
        return f"{host}:{parts.port or (443 if parts.scheme == 'https' else 80)}"

    @property
    def lacks_key(self) -> bool:
        return bool(self.api_key_env) and self.api_key is None

    def suggest(self, scope: str) -> "Target":
        return Target(self, self.suggested.get(scope) or self.suggested["default"])


_ANY_MODEL = Model()


@dataclass(frozen=True)
class Target:
    provider: Provider
    model: str

    def __str__(self) -> str:
        return f"{self.provider.name}/{self.model}"

    @property
    def settings(self) -> Model:
        return self.provider.models.get(self.model, _ANY_MODEL)

    @property
    def window(self) -> int:
        return self.settings.context_window or self.provider.context_window
