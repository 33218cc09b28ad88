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

    # The address that browsers use, such as https://roomy.example.org.
    public_url: str | None = None
    session_days: int = 14

    @property
    def https(self) -> bool:
        return (self.public_url or "").startswith("https:")

    @property
    def session_cookie(self) -> str:
        # The prefix keeps a sibling subdomain from planting a session of its own.
        return "__Host-roomy_session" if self.https else "roomy_session"
