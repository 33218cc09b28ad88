"""The router's answers as the API gives them. None holds a key."""

from datetime import datetime
from typing import Annotated, Literal, TypeVar

from pydantic import BeforeValidator, Field

from roomy_gateway.shapes import Reply

T = TypeVar("T")
# Protocol buffers have their own kind of list, and write an absent string as an empty one.
Listed = Annotated[list[T], BeforeValidator(list)]
Maybe = Annotated[str | None, BeforeValidator(lambda text: text or None)]

Name = Annotated[str, Field(max_length=250)]


class ScopeRoute(Reply):
    scope: str
    primary: Maybe
    fallback: Maybe
    source: Literal["file", "keys", "connected", "trial", "override", "none"]
    default_primary: Maybe
    """What the scope goes back to when its override is deleted."""
    default_fallback: Maybe
    problem: Maybe
    """Why a stored override is not in use."""


class ModelProvider(Reply):
    name: str
    label: str
    base_url: str
    hosted: bool
    usable: bool
    """False while it lacks its key."""
    key_variable: Maybe
    connected: bool
    aggregator: bool
    can_transcribe: bool
    models: Listed[str]
    """Suggested or configured ids. Others may work."""
    slots: int
    slots_busy: int
    slots_waiting: int


class Breaker(Reply):
    target: str
    state: Literal["closed", "open", "half_open"]
    failures: int
    """In a row."""
    last_error: Maybe
    retry_in_seconds: float


class RouteTable(Reply):
    routes: Listed[ScopeRoute]
    providers: Listed[ModelProvider]
    breakers: Listed[Breaker]
    """Those of the router replica that answered."""
    can_connect: bool


class RouteChange(Reply):
    id: str
    at: datetime
    actor: str
    action: Literal["set", "clear", "connect", "disconnect"]
    subject: str
    """A scope, or the provider that was connected or disconnected; the route is then that of chat."""
    old_primary: Maybe
    old_fallback: Maybe
    primary: Maybe
    fallback: Maybe


class ModelTest(Reply):
    ok: bool
    target: str
    code: Maybe
    detail: Maybe
    latency_ms: int
