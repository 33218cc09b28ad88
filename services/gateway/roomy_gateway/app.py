"""The HTTP application. Everything under /api/v1 is authenticated here, so no route can forget it."""

from importlib.metadata import version
from pathlib import Path

import sqlalchemy as sa
from fastapi import APIRouter, Depends, FastAPI
from opentelemetry.trace import TracerProvider

from roomy_gateway import problems
from roomy_gateway.accounts.routes import router as accounts
from roomy_gateway.accounts.sign_in import router as sign_in
from roomy_gateway.chat.routes import router as chat
from roomy_gateway.credits.routes import router as credit_routes
from roomy_gateway.deps import Public, authenticate
from roomy_gateway.dictation.routes import router as dictation
from roomy_gateway.editorial.routes import router as editorial
from roomy_gateway.novels.routes import router as novels
from roomy_gateway.operator.routes import router as operator
from roomy_gateway.portable.routes import router as portable
from roomy_gateway.reviews.routes import router as reviews
from roomy_gateway.runs.routes import router as runs
from roomy_gateway.sample.routes import router as sample
from roomy_gateway.search.routes import router as search
from roomy_gateway.world.routes import router as world

FEATURES = (
    chat,
    runs,
    sample,
    novels,
    search,
    world,
    editorial,
    reviews,
    portable,
    dictation,
    credit_routes,
    accounts,
    operator,
)


def create_app(tracer_provider: TracerProvider | None = None) -> FastAPI:
    """The caller sets `app.state.gateway` before serving."""
    app = FastAPI(
        title="Roomy",
        version=version("roomy-chat"),
        openapi_url="/api/v1/openapi.json",
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        max_body_size=problems.BODY_BYTES,
        telemetry={
            "tracer_provider": tracer_provider,
            "metrics": False,
            "logs": False,
            "operation_spans": False,
            "exclude": lambda scope: not scope["path"].startswith("/api/"),
        },
    )
    problems.install(app)
    api = APIRouter(
        prefix="/api/v1",
        dependencies=[Depends(authenticate)],
        responses={"default": {"model": problems.Problem, "description": "An RFC 9457 problem"}},
    )
    for feature in FEATURES:
        api.include_router(feature)
    app.include_router(api)
    app.include_router(sign_in)

    @app.get("/healthz", include_in_schema=False)
    async def alive() -> str:
        return "ok"

    @app.get("/readyz", include_in_schema=False)
    async def ready(gateway: Public) -> str:
        """Only the database counts: without the other services, authors can still read and write."""
        await gateway.db.peek(sa.text("SELECT 1"))
        return "ok"

    app.frontend("/", directory=Path(__file__).parent / "static", check_dir=False)
    return app
