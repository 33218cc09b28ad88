from tests.support.provider import PROSE
from tests.support.router import routes_for


async def test_a_provider_is_reached_through_the_proxy_unless_it_is_on_loopback(start, primary, spare, monkeypatch):
    # The scripted server plays the proxy, which is sent the whole URL, so the name is never looked up.
    monkeypatch.setenv("http_proxy", primary.url.removeprefix("http://").removesuffix("/v1"))
    monkeypatch.setenv("no_proxy", "")
    far = await start(routes_for("lab/scripted", lab=(primary, {"base_url": "http://models.invalid/v1"})))
    near = await start(routes_for("lab/scripted", lab=spare))
    assert [(await router.ask()).result.text for router in (far, near)] == [PROSE, PROSE]
    assert ([request.headers["Host"] for request in primary.requests], len(spare.requests)) == (["models.invalid"], 1)
