from fastapi import APIRouter

from roomy_gateway.world import entities, facts

router = APIRouter(prefix="/novels/{novel_id}", tags=["world"])
for part in (entities, facts):
    router.include_router(part.router)
