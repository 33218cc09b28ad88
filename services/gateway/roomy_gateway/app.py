"""The HTTP application. Everything under /api/v1 is authenticated by `Admission`, so no route can forget it."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from opentelemetry.trace import TracerProvider, get_tracer
from starlette.types import Receive, Scope, Send

from roomy_gateway import problems
from roomy_gateway.accounts.routes import router as accounts
from roomy_gateway.accounts.sign_in import router as sign_in
from roomy_gateway.admission import API, OPENAPI, Admission
from roomy_gateway.assets import browser_app
from roomy_gateway.chat.routes import router as chat
from roomy_gateway.credits.routes import router as credit_routes
from roomy_gateway.dictation.routes import router as dictation
from roomy_gateway.editorial.routes import router as editorial
from roomy_gateway.health import probes
from roomy_gateway.novels.routes import router as novels
from roomy_gateway.operator.routes import router as operator
from roomy_gateway.portable.routes import router as portable
from roomy_gateway.reviews.routes import router as reviews
from roomy_gateway.runs.routes import router as runs
from roomy_gateway.sample.routes import router as sample
from roomy_gateway.search.routes import router as search
from roomy_gateway.security import Security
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


class _App(FastAPI):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_body = scope.get("method") != "GET"
        await super().__call__(scope, receive, problems.naming_the_limit(scope, receive, send) if has_body else send)

    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
        return document


def create_app(tracer_provider: TracerProvider | None = None) -> FastAPI:
    """The caller sets `app.state.gateway` before serving."""
    app = _App(
        title="Roomy",
        version=version("roomy-chat"),
        openapi_url=OPENAPI,
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        max_body_size=problems.BODY_BYTES,
        telemetry={"tracing": False, "metrics": False, "logs": False, "operation_spans": False},
    )
    problems.install(app)
    app.add_middleware(Admission, app.state, get_tracer("roomy.gateway", tracer_provider=tracer_provider))
    app.add_middleware(Security)
    for feature in FEATURES:
        app.include_router(
            feature,
            prefix=API,
            responses={"default": {"model": problems.Problem, "description": "An RFC 9457 problem"}},
        )
    app.include_router(sign_in)
    app.include_router(probes())
    app.router.default = browser_app()
    return app
