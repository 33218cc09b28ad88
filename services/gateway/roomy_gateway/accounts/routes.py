from fastapi import APIRouter

from roomy_gateway.accounts import sessions

router = APIRouter(tags=["accounts"])
router.include_router(sessions.router)
