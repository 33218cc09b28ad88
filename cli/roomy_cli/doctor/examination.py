import os
from collections.abc import AsyncIterator

from roomy_cli.data_dir import DataDir
from roomy_cli.doctor.broker import check_broker
from roomy_cli.doctor.findings import Finding
from roomy_cli.doctor.models import check_models, check_routes_file
from roomy_cli.doctor.routers import find_router
from roomy_cli.doctor.storage import check_database
from roomy_cli.process import ProcessSettings
from roomy_core.errors import RoomyError


async def examine(folder: DataDir) -> AsyncIterator[Finding]:
    settings = ProcessSettings()
    # `roomy up` makes its own service token, and every hosted service is given one.
    hosted = bool(os.environ.get("ROOMY_SERVICE_TOKEN"))
    for finding in await check_database(settings, folder, hosted=hosted):
        yield finding
    yield await check_broker(settings, hosted=hosted)
    yield (routes_file := check_routes_file())
    try:
        async with find_router(settings, folder, hosted=hosted) as router:
            async for finding in check_models(router):
                yield finding
    except RoomyError as error:
        if error.detail != routes_file.detail:
            remedy = (
                " Check ROOMY_ROUTER_ADDRESS and ROOMY_SERVICE_TOKEN." if error.code == "router_unavailable" else ""
            )
            yield Finding("FAIL", "router", error.detail + remedy)
