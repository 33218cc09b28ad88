from fastapi import APIRouter

from roomy_gateway.deps import Caller
from roomy_gateway.portable.durability import Durability

router = APIRouter(tags=["workspace"])


@router.get("/durability")
async def get_durability(caller: Caller) -> Durability:
    return caller.gateway.durability
