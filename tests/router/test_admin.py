import asyncio
import stat

import pytest

from roomy_core.errors import CallFailed, Conflict, Invalid, TooLarge
from roomy_core.tables.calls import all_llm_calls
from tests.support.author import eventually
from tests.support.provider import PROSE, Reply
from tests.support.router import KEY, routes_for

SWAP = {"scope": "chat", "primary": "spare/scripted", "fallback": "lab/scripted", "actor": "ada"}
AUDIO = {"allowed": {"all": True}, "audio": b"sound", "content_type": "audio/webm;codecs=opus"}


@pytest.fixture
async def own_db(new_database):
    """Overrides belong to the whole installation."""
    return await new_database("sqlite")


def chat_route(table):
    return table.routes[0].primary, table.routes[0].fallback, table.routes[0].source


async def test_a_change_reaches_every_replica_and_disturbs_no_stream(start, new_database, dialect, primary, spare):
    db, gate = await new_database(dialect), asyncio.Event()
    one, two = [await start(primary.routes(spare), db, routes_poll_seconds=0.05) for _ in range(2)]
    primary.script = lambda request: Reply(PROSE, hold_at=5, gate=gate) if request.last == "hold" else PROSE
    stream = two.ask("hold")
    await eventually(lambda: stream.shown)

    async def served_by(name):
        return all([(await router.ask()).result.provider == name for router in (one, two)])

    assert chat_route(await one.admin("SetRoute", **SWAP)) == ("spare/scripted", "lab/scripted", "override")
    await eventually(lambda: served_by("spare"))
    assert (await two.ask(scope="chapter")).result.provider == "lab"
    gate.set()
    assert ((await stream).shown, stream.result.provider) == (PROSE, "lab")

    await two.admin("ClearRoute", scope="chat", actor="bob")
    await eventually(lambda: served_by("lab"))
    page = await one.admin("ListChanges", limit=1)
    last_page = await one.admin("ListChanges", cursor=page.next)
    assert [(c.actor, c.action, c.old_primary, c.primary) for c in [*page.items, *last_page.items]] == [
        ("bob", "clear", "spare/scripted", "lab/scripted"),
        ("ada", "set", "lab/scripted", "spare/scripted"),
    ]
    assert not last_page.next
    assert {row.workspace_id for row in await db.peek(all_llm_calls.select())} == {one.workspace_id, two.workspace_id}


async def test_an_override_outlives_the_database_but_not_its_provider(start, own_db, primary, spare, outage):
    router = await start(primary.routes(spare), own_db)
    await router.admin("SetRoute", **SWAP)

    with outage(own_db):
        assert chat_route(await router.admin("GetRoutes"))[2] == "override"
        assert (await router.ask()).result.provider == "spare"
    table = await (await start(primary.routes(), own_db)).admin("GetRoutes")
    assert chat_route(table) == ("lab/scripted", "", "file")
    assert 'no provider "spare"' in table.routes[0].problem


@pytest.mark.parametrize(
    ("change", "code", "fix"),
    [
        ({"fallback": "spare/other"}, "dependent_fallback", "another provider"),
        ({"primary": "sparе\0/x"}, "bad_route", 'Did you mean "spare"?'),
        ({"primary": "openai/gpt"}, "bad_route", "Set OPENAI_API_KEY"),
        ({"scope": "chta"}, "unknown_scope", 'Did you mean "chat"?'),
    ],
)
async def test_a_bad_change_is_refused_with_the_fix(router, change, code, fix):
    with pytest.raises(Invalid) as raised:
        await router.admin("SetRoute", **SWAP | change)
    assert (raised.value.code, fix in raised.value.detail) == (code, True)
    assert not (await router.admin("ListChanges")).items


async def test_the_test_button_checks_the_model_id(router, primary, spare):
    primary.script = lambda request: {"ready": True} if request.body["model"] == "real" else Reply(status=404)
    assert (await router.admin("TestTarget", target="lab/real", workspace_id=router.workspace_id)).ok
    result = await router.admin("TestTarget", target="lab/rael")
    assert (result.ok, result.code, '"rael"' in result.detail, spare.requests) == (False, "unknown_model", True, [])
    assert [record.name for record in await router.records()] == ["connection_test"]
    assert (await router.admin("ListModels", provider="lab")).ids == ["scripted"]


async def test_connecting_a_model_needs_no_restart_and_survives_one(start, own_db, primary, spare, tmp_path):
    personal = {"routes": routes_for(None, mistral=(spare, {"api_key": ""})), "personal": True, "data_dir": tmp_path}
    router = await start(db=own_db, **personal)
    server = {"base_url": primary.url, "model": "scripted"}
    assert (await router.admin("ListModels", **server)).ids == ["scripted"]
    spare.script = lambda _: Reply(status=401)
    assert (await router.admin("Connect", connection={"provider": "mistral", "api_key": "wrong"})).code == "bad_key"
    assert (await router.ask()).code == "no_model_configured"
    assert not (tmp_path / "connected.toml").exists()

    spare.reset()
    assert (await router.admin("Connect", connection=server)).ok
    assert (await router.ask()).result.provider == "local"
    assert (
        await router.admin("Connect", connection={"provider": "mistral", "api_key": f" {KEY}\n"}, as_fallback=True)
    ).ok
    assert spare.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert stat.S_IMODE((tmp_path / "connected.toml").stat().st_mode) == 0o600

    again = await start(db=own_db, **personal)
    assert chat_route(await again.admin("GetRoutes")) == ("local/scripted", "mistral/mistral-large-4", "connected")
    assert chat_route(await again.admin("Disconnect", provider="local"))[:2] == ("mistral/mistral-large-4", "")
    await again.admin("Disconnect", provider="mistral")
    assert KEY not in (tmp_path / "connected.toml").read_text()


async def test_a_connected_model_takes_over_from_the_trial_model(start, own_db, primary, tmp_path):
    router = await start(db=own_db, personal=True, trial=True, data_dir=tmp_path)
    assert chat_route(await router.admin("GetRoutes")) == ("trial/SmolLM3-3B", "", "trial")
    await router.admin("Connect", connection={"base_url": primary.url, "model": "scripted", "context_window": 32768})
    assert (await router.ask()).result.provider == "local"
    assert not (await router.client.limits("chat")).small_model


@pytest.mark.parametrize("method", ["Connect", "ListModels"])
async def test_a_hosted_router_calls_no_address_that_it_is_handed(start, primary, tmp_path, method):
    router, server = await start(data_dir=tmp_path), {"base_url": primary.url, "model": "scripted"}
    with pytest.raises(Conflict):
        await router.admin(method, **{"connection": server} if method == "Connect" else server)


async def test_transcription_is_off_until_it_has_a_route(start, own_db, primary, spare):
    router = await start(primary.routes(spare), own_db)
    with pytest.raises(CallFailed, match="Dictation is off"):
        await router.admin("Transcribe", **AUDIO)
    await router.admin("SetRoute", scope="transcription", primary="lab/whisper", fallback="spare/whisper")
    primary.script, spare.script = lambda _: Reply(status=500), lambda _: " Chi è Vittoria? "
    result = await router.admin("Transcribe", **AUDIO, language="it", workspace_id=router.workspace_id)
    assert (result.text, result.provider) == ("Chi è Vittoria?", "spare")
    sent = {
        "model": "whisper",
        "response_format": "json",
        "language": "it",
        "file": b"sound",
        "filename": "speech.webm",
    }
    assert spare.requests[0].body == sent
    assert [record.scope for record in await router.records()] == ["transcription"] * 2
    assert (await router.admin("TestTarget", target="spare/whisper", scope="transcription")).ok
    for change, error in [
        ({"allowed": {"names": ["openai"]}}, CallFailed),
        ({"content_type": "text/plain"}, Invalid),
        ({"audio": bytes(25_000_001)}, TooLarge),
    ]:
        with pytest.raises(error):
            await router.admin("Transcribe", **AUDIO | change)
    assert len(spare.requests) == 2
