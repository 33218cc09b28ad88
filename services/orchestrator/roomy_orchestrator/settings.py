from roomy_core.settings import ServiceSettings


class OrchestratorSettings(ServiceSettings):
    port: int = 50051
