from pathlib import Path

from roomy_core.settings import ServiceSettings


class RouterSettings(ServiceSettings):
    port: int = 50052
    routes: Path | None = None
