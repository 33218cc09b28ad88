import pytest

from roomy_router.routes.live import LiveRoutes
from roomy_router.settings import RouterSettings
from tests.deploy.monitored import ROOT


@pytest.mark.parametrize("path", ["deploy/compose/routes.toml", "deploy/k8s/base/routes.toml"])
def test_a_deployments_routes_file_leaves_the_choice_to_the_keys(path):
    settings = RouterSettings(service_token="a-service-token-for-tests", routes=ROOT / path)
    assert not LiveRoutes(settings, None, {}).routes.routes_text
    route = LiveRoutes(settings, None, {"MISTRAL_API_KEY": "unused"}).routes.route("chat")
    assert [target.provider.name for target in route.targets] == ["mistral"]
