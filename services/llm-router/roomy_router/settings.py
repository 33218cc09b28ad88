from pathlib import Path

from pydantic import Field

from roomy_core.settings import ServiceSettings


class RouterSettings(ServiceSettings):
    port: int = 50052
    routes: Path | None = None
    text_window_ms: int = Field(100, ge=1, le=1000)
    """After a reply's first text, how often its socket is read and its text passed on."""
    routes_poll_seconds: float = Field(2, gt=0)
    personal: bool = False
    """Lets an operator connect a model from the browser; it is kept in `data_dir`."""
    data_dir: Path | None = None
    trial: bool = False
    """Use the built-in trial model when there is no other."""
