from fastapi import APIRouter

from roomy_gateway.chat import conversations, messages, specialists

router = APIRouter(tags=["chat"])
for part in (messages, conversations, specialists):
    router.include_router(part.router)
