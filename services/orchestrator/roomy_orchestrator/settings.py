from pydantic import Field

from roomy_core.runs import LEASE_SECONDS
from roomy_core.settings import ServiceSettings


class OrchestratorSettings(ServiceSettings):
    port: int = 50051
    # Where gateways reach this replica; by default `host`, or this machine's address if `host` is a wildcard.
    advertise_host: str | None = None
    # No other orchestrator uses this database, so runs left by a crash need not wait for their leases.
    solo: bool = False
    max_runs: int = Field(500, ge=1)
    lease_seconds: float = Field(LEASE_SECONDS, gt=0)
    queue_seconds: float = 120
    context_tokens: int = Field(32_000, ge=1000)
    index_megabytes: int = 96
    max_specialists: int = Field(5, ge=1)
    specialists_at_once: int = Field(3, ge=1)
    # Jobs that one whole-book run keeps outstanding. Keep it above all workers' `book_slots` together.
    book_jobs_at_once: int = Field(24, ge=1)
