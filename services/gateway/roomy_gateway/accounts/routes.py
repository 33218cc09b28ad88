from fastapi import APIRouter

from roomy_gateway.accounts import invitations, members, operators, sessions, tokens, workspaces

router = APIRouter(tags=["accounts"])
for part in (sessions, workspaces, members, invitations, tokens, operators):
    router.include_router(part.router)
