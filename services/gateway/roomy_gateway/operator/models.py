"""Which model serves each scope."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from roomy_core.proto import router_admin_pb2 as pb
from roomy_gateway.deps import Operator
from roomy_gateway.operator.admin import MODEL_SECONDS, actor, admin, ask
from roomy_gateway.operator.in_use import forget_routes
from roomy_gateway.operator.shapes import ModelTest, Name, RouteChange, RouteTable
from roomy_gateway.shapes import Body, Page

router = APIRouter()

Segment = Annotated[str, Path(max_length=100)]


class RouteChoice(Body):
    primary: Name
    fallback: Name | None = None


class TargetToTest(Body):
    target: Name
    scope: Name = "chat"


@router.get("/routes")
async def get_routes(caller: Operator) -> RouteTable:
    return RouteTable.model_validate(await ask(caller, admin(caller).GetRoutes, pb.GetRoutesRequest()))


@router.put("/routes/{scope}")
async def set_route(caller: Operator, scope: Segment, choice: RouteChoice) -> RouteTable:
    """Each target is `provider/model`. Every router takes it up within seconds; calls in progress keep their model."""
    fallback = (choice.fallback or "").strip()
    request = pb.SetRouteRequest(scope=scope, primary=choice.primary, fallback=fallback, actor=await actor(caller))
    table = await ask(caller, admin(caller).SetRoute, request)
    forget_routes(caller)
    return RouteTable.model_validate(table)


@router.delete("/routes/{scope}")
async def clear_route(caller: Operator, scope: Segment) -> RouteTable:
    """Goes back to the scope's default."""
    table = await ask(caller, admin(caller).ClearRoute, pb.ClearRouteRequest(scope=scope, actor=await actor(caller)))
    forget_routes(caller)
    return RouteTable.model_validate(table)


@router.get("/route-changes")
async def list_route_changes(
    caller: Operator,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    cursor: Annotated[str, Query(max_length=100)] = "",
) -> Page[RouteChange]:
    """The audit trail, latest first."""
    changes = await ask(caller, admin(caller).ListChanges, pb.ListChangesRequest(cursor=cursor, limit=limit))
    return Page(items=[RouteChange.model_validate(change) for change in changes.items], next=changes.next or None)


@router.post("/model-tests")
async def try_model(caller: Operator, body: TargetToTest) -> ModelTest:
    """Makes one short, real call. A model that fails gives 200 with `ok: false`."""
    request = pb.TestTargetRequest(target=body.target, scope=body.scope, workspace_id=caller.workspace_id)
    return ModelTest.model_validate(await ask(caller, admin(caller).TestTarget, request, MODEL_SECONDS))


@router.get("/providers/{provider}/models")
async def list_provider_models(caller: Operator, provider: Segment) -> Page[str]:
    """The ids that the provider itself lists."""
    return Page(items=list((await ask(caller, admin(caller).ListModels, pb.Connection(provider=provider))).ids))
