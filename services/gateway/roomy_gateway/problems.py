"""Every error leaves as an RFC 9457 problem with a stable `code`."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.types import Message, Receive, Scope, Send

from roomy_core import errors

BODY_BYTES = 16 * 1024 * 1024

_STATUS: dict[type[errors.RoomyError], int] = {
    errors.Unauthenticated: 401,
    errors.OutOfCredits: 402,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.Invalid: 422,
    errors.Throttled: 429,
    errors.CallFailed: 502,
    errors.Unavailable: 503,
}


class Problem(BaseModel, extra="allow"):
    title: str
    status: int
    code: str
    detail: str


class Repeated(Exception):
    """The request repeats one that was accepted. It is answered with that run, as the first one was."""

    def __init__(self, run_id: str) -> None:
        self.run_id = run_id


def problem(
    status: int, code: str, detail: str, headers: Mapping[str, str] | None = None, /, **extra: object
) -> JSONResponse:
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}
    return JSONResponse(extra | body, status, headers, media_type="application/problem+json")


def _too_large(scope: Scope) -> JSONResponse:
    limit = scope.get(MAX_BODY_SIZE_SCOPE_KEY, BODY_BYTES)
    return problem(413, "upload_too_large", f"This request may be at most {limit >> 20} MB.", limit=limit)


def naming_the_limit(scope: Scope, receive: Receive, send: Send) -> Send:
    """Starlette answers an oversized Content-Length itself, in plain text and outside every handler."""
    replaced = False

    async def send_problem(message: Message) -> None:
        nonlocal replaced
        if message.get("status") == 413 and (b"content-type", b"text/plain; charset=utf-8") in message["headers"]:
            replaced = True
            await _too_large(scope)(scope, receive, send)
        elif not replaced:
            await send(message)

    return send_problem


def install(app: FastAPI) -> None:
    @app.exception_handler(errors.RoomyError)
    async def _known(_: Request, error: errors.RoomyError) -> JSONResponse:
        status = next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 500)
        headers = {}
        if status in (429, 503):
            headers["Retry-After"] = str(error.extra.get("retry_after", 1))
        if status == 401:
            headers["WWW-Authenticate"] = "Bearer"
        return problem(status, error.code, error.detail, headers, **error.extra)

    @app.exception_handler(Repeated)
    async def _repeated(_: Request, repeat: Repeated) -> JSONResponse:
        return JSONResponse({"run_id": repeat.run_id}, 202)

    @app.exception_handler(RequestValidationError)
    async def _invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        causes = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
        return problem(422, "invalid_request", "; ".join(causes).encode(errors="replace").decode())

    @app.exception_handler(HTTPException)
    async def _protocol(request: Request, error: HTTPException) -> JSONResponse:
        if error.status_code == 413:
            return _too_large(request.scope)
        return problem(error.status_code, HTTPStatus(error.status_code).name.lower(), error.detail, error.headers)

    @app.exception_handler(Exception)
    async def _unexpected(_: Request, error: Exception) -> JSONResponse:
        return problem(500, "internal_error", "Roomy hit an unexpected error. Its log has the details.")
