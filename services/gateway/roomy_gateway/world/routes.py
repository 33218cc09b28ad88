from fastapi import APIRouter

from roomy_gateway.world import (
    dashboard,
    deciding,
    entities,
    extraction,
    facts,
    importing,
    merging,
    proposing,
    reconciliation,
    summaries,
)

router = APIRouter(prefix="/novels/{novel_id}", tags=["world"])
for part in (
    importing,
    entities,
    facts,
    merging,
    reconciliation,
    deciding,
    proposing,
    extraction,
    summaries,
    dashboard,
):
    router.include_router(part.router)
