"""The browser app's files. Only these are compressed: a compressor would hold back an event stream."""

from pathlib import Path

from fastapi import FastAPI
from starlette.middleware.gzip import GZipMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from roomy_core.errors import NotFound, Unavailable
from roomy_gateway import problems

STATIC = Path(__file__).parent / "static"


def browser_app(directory: Path = STATIC) -> ASGIApp:
    """Answers what no route matched. The app has routes of its own, so a page's address gets index.html."""
    files = FastAPI(openapi_url=None, telemetry={"tracing": False, "metrics": False, "logs": False})
    files.add_middleware(GZipMiddleware, compresslevel=5)
    files.frontend("/", directory=directory, check_dir=False)
    problems.install(files)

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if f"{scope['path']}/".startswith(("/api/", "/auth/")):
            raise NotFound("not_found", "The API has no such route. /api/v1/openapi.json lists them.")
        if not directory.is_dir():  # noqa: ASYNC240 (a thread would cost more than the stat)
            raise Unavailable("browser_app_missing", "The browser app has not been built. Run `make install`.")
        await files(scope, receive, send)

    return serve
