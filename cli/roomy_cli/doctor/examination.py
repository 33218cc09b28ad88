import os
from collections.abc import AsyncIterator

from roomy_cli.data_dir import DataDir
from roomy_cli.doctor.broker import check_broker
from roomy_cli.doctor.findings import Finding
from roomy_cli.doctor.models import check_models, check_routes_file
from roomy_cli.doctor.routers import find_router
from roomy_cli.doctor.sign_in import check_identity_provider
from roomy_cli.doctor.storage import check_database
from roomy_cli.settings import ProcessSettings
from roomy_cli.variables import unknown_variables
from roomy_core.errors import RoomyError
from roomy_gateway.settings import GatewaySettings


async def examine(folder: DataDir) -> AsyncIterator[Finding]:
    settings = ProcessSettings()
    # `roomy up` makes its own service token, and every hosted service is given one.
    hosted = bool(os.environ.get("ROOMY_SERVICE_TOKEN"))
    for remark in unknown_variables():
        yield Finding("warn", "settings", remark)
    if os.environ.get("ROOMY_URL") and not (hosted or settings.database_url or settings.amqp_url):
        yield Finding("warn", "database and broker", "Not checked through ROOMY_URL. Run this where that Roomy runs.")
    else:
        for finding in await check_database(settings, folder, hosted=hosted):
            yield finding
        yield await check_broker(settings, hosted=hosted)
    # Only gateways have the secret, and other pods may not reach the provider.
    if hosted and os.environ.get("ROOMY_OIDC_CLIENT_SECRET"):
        yield await check_identity_provider(GatewaySettings())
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
