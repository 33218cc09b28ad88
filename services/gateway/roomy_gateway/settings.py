from pydantic import SecretStr

from roomy_core.settings import ServiceSettings


class GatewaySettings(ServiceSettings):
    port: int = 8000
    orchestrator_address: str = "127.0.0.1:50051"
    bootstrap_token: SecretStr | None = None
    # True in `roomy up`: one author on their own machine.
    personal: bool = False
    # Per workspace; 0 is no limit.
    runs_per_minute: int = 60
    runs_in_progress: int = 0
    credits: bool = False
