import stat

import pytest

from roomy_router.routes.sources import HOSTED
from tests.support.author import expect
from tests.support.chat import NOVEL
from tests.support.provider import Reply
from tests.support.router import KEY


@pytest.fixture(scope="session")
def dialect():
    """The router's own tests store routes in both kinds of database."""
    return "sqlite"


def route(table, scope="chat"):
    return next(
        (each["primary"], each["fallback"], each["source"]) for each in table["routes"] if each["scope"] == scope
    )


async def answered_by(author):
    chat = await author.new_chat(await author.import_novel(NOVEL))
    return (await chat.ask("Chi è?")).custom("llm_call")[-1]["provider"]


async def test_a_route_is_changed_audited_and_restored(install, provider, spare):
    operator = await install(provider.routes(spare))
    changed = expect(await operator.put("/operator/routes/chat", json={"primary": "spare/large"}), 200)
    assert route(changed) == ("spare/large", None, "override")
    assert route(changed, "chapter") == ("lab/scripted", "spare/scripted", "file")
    assert await answered_by(operator) == "spare"

    for scope, body, code, fix in [
        ("chat", {"primary": "lab/a", "fallback": "lab/b"}, "dependent_fallback", "from another provider"),
        ("chat", {"primary": "spar/a"}, "bad_route", 'Did you mean "spare"?'),
        ("chat", {"primary": "mistral/a"}, "bad_route", "Set MISTRAL_API_KEY"),
        ("chat", {"primary": ""}, "bad_route", "provider/model"),
        ("chatt", {"primary": "lab/a"}, "unknown_scope", 'Did you mean "chat"?'),
    ]:
        refusal = expect(await operator.put(f"/operator/routes/{scope}", json=body), 422)
        assert (refusal["code"], fix in refusal["detail"]) == (code, True), refusal

    assert route(expect(await operator.delete("/operator/routes/chat"), 200))[2] == "file"
    latest = await operator.read("/operator/route-changes", limit=1)
    earlier = await operator.read("/operator/route-changes", cursor=latest["next"])
    trail = [(each["action"], each["old_primary"], each["primary"]) for each in latest["items"] + earlier["items"]]
    assert trail == [("clear", "spare/large", "lab/scripted"), ("set", "lab/scripted", "spare/large")]
    assert latest["items"][0]["actor"]


async def test_the_test_button_checks_the_model_id_and_breakers_are_shown(install, provider, spare):
    operator = await install(provider.routes(spare))
    assert expect(await operator.post("/operator/model-tests", json={"target": "lab/scripted"}), 200)["ok"]
    assert (await operator.read("/operator/providers/lab/models"))["items"] == ["scripted"]
    provider.script = lambda _: Reply("No such model", status=404)
    result = expect(await operator.post("/operator/model-tests", json={"target": "lab/typo"}), 200)
    assert (result["ok"], result["code"], provider.requests[-1].body["model"]) == (False, "unknown_model", "typo")

    assert await answered_by(operator) == "spare"
    breakers = (await operator.read("/operator/routes"))["breakers"]
    assert {each["target"]: each["state"] for each in breakers} == {"lab/scripted": "open", "spare/scripted": "closed"}
    assert (await operator.read("/operator/usage"))["total"]["fallback_rate"] == 0.5


async def test_connecting_replaces_the_trial_model_and_never_shows_the_key(
    install, provider, spare, tmp_path, monkeypatch
):
    monkeypatch.setitem(HOSTED["mistral"], "base_url", spare.url)
    operator = await install(personal=True, trial=True, data_dir=tmp_path)
    replies = []

    async def keep(response):
        replies.append(await response.aread())

    assert await operator.read("/model") == {"kind": "trial", "dictation": False, "can_connect": True}
    assert not (await (await operator.guest()).read("/model"))["can_connect"]
    operator.event_hooks["response"] = [keep]
    hosted = {"provider": "mistral", "api_key": KEY}
    spare.script = lambda _: Reply(f"Wrong key {KEY}", status=401)
    assert expect(await operator.post("/operator/connections", json=hosted), 200)["code"] == "bad_key"
    for odd in ({"api_key": KEY * 200}, {"api_key": f"{KEY}é"}, {"provider": KEY}, {"base_url": provider.url}):
        expect(await operator.post("/operator/connections", json=hosted | odd), 422)
    assert (await operator.read("/model"))["kind"] == "trial"

    spare.reset()
    server = {"base_url": provider.url.removesuffix("v1"), "context_window": 32768}
    assert expect(await operator.post("/operator/connections/models", json=server), 200)["items"] == ["scripted"]
    assert expect(await operator.post("/operator/connections", json=server | {"model": "scripted"}), 200)["ok"]
    assert expect(await operator.post("/operator/connections", json=hosted | {"as_fallback": True}), 200)["ok"]
    assert spare.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert (await operator.read("/model"))["kind"] == "configured"
    assert route(await operator.read("/operator/routes"))[:2] == ("local/scripted", "mistral/mistral-large-4")
    assert await answered_by(operator) == "local"
    assert stat.S_IMODE((tmp_path / "connected.toml").stat().st_mode) == 0o600

    for name in ("mistral", "local"):
        expect(await operator.delete(f"/operator/connections/{name}"), 204)
    expect(await operator.delete("/operator/connections/local"), 404)
    assert (await operator.read("/model"))["kind"] == "trial"
    assert len((await operator.read("/operator/route-changes"))["items"]) == 4
    assert KEY not in repr(replies) + (tmp_path / "connected.toml").read_text()


async def test_a_hosted_installation_calls_no_address_that_it_is_handed(install, provider, tmp_path):
    operator = await install(data_dir=tmp_path)
    assert await operator.read("/model") == {"kind": "none", "dictation": False, "can_connect": False}
    for path in ("/operator/connections", "/operator/connections/models"):
        refusal = expect(await operator.post(path, json={"base_url": provider.url, "model": "scripted"}), 409)
        assert refusal["code"] == "routes_are_fixed"
    assert not provider.requests
