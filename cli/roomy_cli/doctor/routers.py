"""Finding a router to ask. The running one comes first, since it has the keys and routes that are really in use."""

import asyncio
import os
import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from google.protobuf.json_format import ParseDict

from roomy_cli.client import Api
from roomy_cli.data_dir import DataDir
from roomy_cli.settings import ProcessSettings
from roomy_core.db import Database
from roomy_core.errors import NotFound, Unavailable
from roomy_core.proto import router_admin_pb2 as pb
from roomy_core.proto.router_admin_pb2_grpc import RouterAdminStub
from roomy_core.rpc import Peer
from roomy_core.settings import ServiceSettings
from roomy_router.service import running
from roomy_router.settings import RouterSettings

_SECONDS = 660


class Router(Protocol):
    where: str

    async def routes(self) -> pb.RouteTable: ...
    async def test(self, target: str, scope: str) -> pb.TestResult: ...
    async def models(self, provider: str) -> list[str]: ...


class _BehindGateway:
    where = "Asked the running Roomy."

    def __init__(self, api: Api) -> None:
        self._api = api

    async def _call(self, method: str, path: str, body: object = None) -> Any:
        return await asyncio.to_thread(self._api.call, method, f"/operator/{path}", json=body, timeout=_SECONDS)

    async def routes(self) -> pb.RouteTable:
        return ParseDict(await self._call("GET", "routes"), pb.RouteTable(), ignore_unknown_fields=True)

    async def test(self, target: str, scope: str) -> pb.TestResult:
        result = await self._call("POST", "model-tests", {"target": target, "scope": scope})
        return ParseDict(result, pb.TestResult(), ignore_unknown_fields=True)

    async def models(self, provider: str) -> list[str]:
        return list((await self._call("GET", f"providers/{provider}/models"))["items"])


class _Direct:
    def __init__(self, peer: Peer, where: str) -> None:
        self._peer, self._stub, self.where = peer, RouterAdminStub(peer.channel), where

    async def _call(self, method: Any, request: object, seconds: float = _SECONDS) -> Any:
        with self._peer.errors():
            return await method(request, metadata=self._peer.metadata(), timeout=seconds)

    async def routes(self) -> pb.RouteTable:
        table: pb.RouteTable = await self._call(self._stub.GetRoutes, pb.GetRoutesRequest(), 20)
        return table

    async def test(self, target: str, scope: str) -> pb.TestResult:
        result: pb.TestResult = await self._call(
            self._stub.TestTarget, pb.TestTargetRequest(target=target, scope=scope)
        )
        return result

    async def models(self, provider: str) -> list[str]:
        return list((await self._call(self._stub.ListModels, pb.Connection(provider=provider))).ids)


@asynccontextmanager
async def find_router(process: ProcessSettings, folder: DataDir, *, hosted: bool) -> AsyncIterator[Router]:
    if not hosted and (found := await _behind_gateway(folder)):
        yield found
        return
    async with AsyncExitStack() as stack:
        if hosted and os.environ.get("ROOMY_ROUTER_ADDRESS"):
            settings = ServiceSettings()
            address, where = settings.router_address, f"Asked the router at {settings.router_address}."
        else:
            given: dict[str, Any] = {"service_token": secrets.token_urlsafe(), "host": "127.0.0.1", "port": 0}
            settings = RouterSettings(
                **given, drain_seconds=0, personal=not hosted, trial=not hosted, data_dir=folder.path
            )
            db = Database(_overrides_url(process, folder, Path(stack.enter_context(tempfile.TemporaryDirectory()))))
            stack.push_async_callback(db.close)
            address = f"127.0.0.1:{await stack.enter_async_context(running(settings, db))}"
            where = "No running router was asked: the keys and routes are those of this environment."
        peer = Peer("router", address, settings)
        stack.push_async_callback(peer.close)
        yield _Direct(peer, where)


async def _behind_gateway(folder: DataDir) -> Router | None:
    if os.environ.get("ROOMY_URL"):
        return _BehindGateway(Api(folder.path))
    with suppress(NotFound, Unavailable):
        api = Api(folder.path)
        await asyncio.to_thread(api.call, "GET", "/session")
        return _BehindGateway(api)
    return None


def _overrides_url(process: ProcessSettings, folder: DataDir, scratch: Path) -> str:
    if process.database_url:
        return process.database_url.get_secret_value()
    # Opening a SQLite file makes it, and a check should leave nothing behind.
    return (folder if (folder.path / "roomy.db").exists() else DataDir(scratch)).database_url
