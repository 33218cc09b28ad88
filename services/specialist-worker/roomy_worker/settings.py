from typing import Literal, Self

from pydantic import AliasChoices, Field, SecretStr, model_validator

from roomy_core.settings import ServiceSettings


class WorkerSettings(ServiceSettings):
    chat_slots: int = Field(256, ge=1, le=2000)
    book_slots: int = Field(8, ge=1, le=2000)

    # The Fact Checker is off until `search` names a back end.
    search: Literal["searxng", "wikipedia", "brave"] | None = None
    search_url: str | None = None
    search_key: SecretStr | None = Field(
        None, validation_alias=AliasChoices("ROOMY_SEARCH_KEY", "BRAVE_API_KEY", "search_key")
    )
    search_contact: str | None = None

    @model_validator(mode="after")
    def _search_is_complete(self) -> Self:
        needed = {"searxng": "search_url", "wikipedia": "search_contact", "brave": "search_key"}
        if self.search and not getattr(self, needed[self.search]):
            raise ValueError(f"ROOMY_SEARCH={self.search} also needs ROOMY_{needed[self.search].upper()}.")
        return self
