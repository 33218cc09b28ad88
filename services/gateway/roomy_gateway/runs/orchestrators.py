from roomy_core.rpc import Peer
from roomy_gateway.settings import GatewaySettings


class Orchestrators:
    """The gateway's channels to the orchestrators: `any` of them, or the one that owns a run."""

    def __init__(self, settings: GatewaySettings) -> None:
        self.any = Peer("orchestrator", settings.orchestrator_address, settings)

    async def close(self) -> None:
        await self.any.close()
