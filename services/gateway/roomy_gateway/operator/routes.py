from fastapi import APIRouter

from roomy_gateway.operator import balances, connections, in_use, models, usage

router = APIRouter()
router.include_router(in_use.router, tags=["models"])
for part in (models, connections, usage):
    router.include_router(part.router, prefix="/operator", tags=["models"])
router.include_router(balances.router, prefix="/operator", tags=["credits"])
