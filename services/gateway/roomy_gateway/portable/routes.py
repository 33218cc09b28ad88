import asyncio
import sys
from contextlib import ExitStack
from tempfile import TemporaryFile
from weakref import WeakValueDictionary

from fastapi import APIRouter, Request, Response
from starlette.types import Message

from roomy_core.db import select
from roomy_core.tables.accounts import workspaces
from roomy_core.tables.manuscript import novels
from roomy_core.tables.schema import now
from roomy_gateway.deps import Caller
from roomy_gateway.downloads import attachment, streamed
from roomy_gateway.portable.container import Limits
from roomy_gateway.portable.durability import Durability
from roomy_gateway.portable.exporting import write_archive
from roomy_gateway.portable.importing import Arrival, import_archive
from roomy_gateway.uploads import file_in, form_body

router = APIRouter(tags=["workspace"])

_FORM_BYTES = 64 * 1024
_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


def _turn(caller: Caller) -> asyncio.Lock:
    """Each export or import holds a pooled connection for long, so a workspace gets one at a time."""
    return _turns.setdefault(caller.workspace_id, asyncio.Lock())


@router.get("/durability")
async def get_durability(caller: Caller) -> Durability:
    return caller.gateway.durability


@router.get("/workspace/export", response_class=Response)
async def export_workspace(caller: Caller, novel_id: str | None = None) -> Response:
    """The Portable Workspace, a ZIP file. With `novel_id`, it holds only that novel."""
    # Through a nameless file, so that a slow download holds no transaction and a failure is never half a file.
    with ExitStack() as stack:
        file = stack.enter_context(TemporaryFile())
        async with _turn(caller), caller.read() as tx:
            if novel_id is None:
                name = (await tx.get(workspaces, caller.workspace_id)).name
                ids = [row.id for row in await tx.all(select(novels, novels.c.id).order_by(novels.c.id))]
            else:
                name, ids = (await tx.get(novels, novel_id)).title, [novel_id]
            await write_archive(tx, ids, file, Limits(caller.gateway.settings.archive_megabytes))
        size, headers = file.tell(), attachment(f"{name[:80]} {now():%Y-%m-%d}", "roomy.zip")
        file.seek(0)
        return streamed(iter(lambda: file.read(1 << 18), b""), size, "application/zip", headers, stack)


# The limit is a setting, so the route applies it itself.
@router.post(
    "/workspace/import", status_code=201, max_body_size=sys.maxsize, openapi_extra={"requestBody": form_body()}
)
async def import_workspace(caller: Caller, request: Request) -> Arrival:
    """Adds the Portable Workspace in `file`. Nothing that is already here is changed."""
    limits, received = Limits(caller.gateway.settings.archive_megabytes), 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        limits.check(packed=received - _FORM_BYTES)
        return message

    limits.check(packed=int(request.headers.get("content-length", 0)) - _FORM_BYTES)
    async with Request(request.scope, receive).form(max_files=1, max_fields=10) as form:
        file = file_in(form, "archive")
        async with _turn(caller):
            return await import_archive(caller, file, limits)
