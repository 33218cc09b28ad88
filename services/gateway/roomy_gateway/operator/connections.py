"""Connecting a model from the browser. The router allows it in a personal installation only."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import Field, SecretStr

from roomy_core.errors import Invalid
from roomy_core.proto import router_admin_pb2 as pb
from roomy_gateway.deps import Operator
from roomy_gateway.operator.admin import MODEL_SECONDS, actor, admin, ask
from roomy_gateway.operator.in_use import forget_routes
from roomy_gateway.operator.models import Segment
from roomy_gateway.operator.shapes import ModelTest, Name
from roomy_gateway.shapes import Body, Page

router = APIRouter(prefix="/connections")

_OWN_SERVER = "local"


class Connection(Body):
    """A hosted provider's name and key, or `local` and the address of an OpenAI-compatible server."""

    provider: Name = _OWN_SERVER
    api_key: Annotated[SecretStr, Field(max_length=2000)] = SecretStr("")
    base_url: Annotated[str, Field(max_length=2000)] = ""
    model: Name = ""
    context_window: Annotated[int, Field(ge=1024, le=100_000_000)] | None = None
    as_fallback: bool = False

    def message(self) -> pb.Connection:
        address = self.base_url.strip().rstrip("/")
        if address and self.provider != _OWN_SERVER:
            # The router would ignore the address, and so send the text somewhere else than was asked.
            raise Invalid("bad_route", f'Only the provider "{_OWN_SERVER}" takes an address. Leave one of the two out.')
        # Servers print their address without the version.
        if address.count("/") == 2:
            address += "/v1"
        return pb.Connection(
            provider=self.provider,
            api_key=self.api_key.get_secret_value(),
            base_url=address,
            model=self.model,
            context_window=self.context_window or 0,
        )


@router.post("")
async def connect_model(caller: Operator, connection: Connection) -> ModelTest:
    """Tests the model and, only if `ok`, keeps it and uses it at once. No reply ever holds the key."""
    request = pb.ConnectRequest(
        connection=connection.message(),
        as_fallback=connection.as_fallback,
        actor=await actor(caller),
        workspace_id=caller.workspace_id,
    )
    result = await ask(caller, admin(caller).Connect, request, MODEL_SECONDS)
    forget_routes(caller)
    return ModelTest.model_validate(result)


@router.post("/models")
async def list_connection_models(caller: Operator, connection: Connection) -> Page[str]:
    """The models of a provider that is about to be connected. Nothing is kept."""
    return Page(items=list((await ask(caller, admin(caller).ListModels, connection.message())).ids))


@router.delete("/{provider}", status_code=204)
async def disconnect_model(caller: Operator, provider: Segment) -> None:
    """Also deletes its key."""
    await ask(caller, admin(caller).Disconnect, pb.DisconnectRequest(provider=provider, actor=await actor(caller)))
    forget_routes(caller)
