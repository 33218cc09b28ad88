import asyncio

import pytest

from tests.support.author import eventually, expect
from tests.support.chat import NOVEL
from tests.support.provider import Reply

SPEECH = '[scopes.transcription]\nprimary = "lab/whisper"\nfallback = "spare/whisper"\n'


@pytest.fixture(scope="session")
def dialect():
    return "sqlite"


def dictate(author, audio=b"sound", kind="audio/webm;codecs=opus", **fields):
    return author.post("/transcriptions", files={"file": ("speech", audio, kind)}, data=fields)


async def test_dictation_needs_a_route_and_keeps_to_the_allowed_providers(install, provider, spare):
    operator = await install(provider.routes(spare))
    author = await operator.guest()
    assert not (await author.read("/model"))["dictation"]
    assert expect(await dictate(author), 409)["code"] == "no_model_configured"

    route = {"primary": "lab/whisper", "fallback": "spare/whisper"}
    expect(await operator.put("/operator/routes/transcription", json=route), 200)
    provider.script, spare.script = lambda _: "Chi è Vittoria?", lambda _: "Dalla riserva"
    assert (await author.read("/model"))["dictation"]
    assert expect(await dictate(author, language="it"), 200) == {"text": "Chi è Vittoria?"}
    assert provider.requests[0].body.items() >= {"file": b"sound", "language": "it"}.items()

    expect(await author.patch("/workspace", json={"allowed_providers": ["spare"]}), 200)
    assert expect(await dictate(author), 200) == {"text": "Dalla riserva"}
    spare.script = lambda _: Reply(status=500)
    assert expect(await dictate(author), 502)["code"] == "provider_error"
    expect(await author.patch("/workspace", json={"allowed_providers": []}), 200)
    assert not (await author.read("/model"))["dictation"]
    assert expect(await dictate(author), 403)["code"] == "provider_not_allowed"
    assert (len(provider.requests), len(spare.requests)) == (1, 2)


async def test_odd_recordings_are_refused_by_name(install, provider, spare):
    author = await install(provider.routes(spare) + SPEECH)
    assert expect(await dictate(author, b""), 422)["code"] == "bad_audio"
    assert expect(await dictate(author, kind="text/plain"), 422)["code"] == "bad_audio"
    assert expect(await dictate(author, language="italiano"), 422)["code"] == "bad_language"
    assert expect(await author.post("/transcriptions", json={}), 422)["code"] == "file_missing"
    for size in (25_000_001, 26_000_000):
        assert "25 MB" in expect(await dictate(author, bytes(size)), 413)["detail"]
    assert not provider.requests


async def test_dictation_is_no_way_round_limits_or_credits(install, provider, spare):
    author = await install(provider.routes(spare) + SPEECH, runs_per_minute=4, credits=True)
    novel = await author.import_novel(NOVEL)
    chats = [await author.new_chat(novel) for _ in range(2)]
    assert expect(await dictate(await author.guest()), 402)["code"] == "insufficient_credits"
    expect(await author.post(f"/operator/workspaces/{author.workspace_id}/credits", json={"amount": 5}), 201)
    gate = asyncio.Event()

    async def slowly(_):
        await gate.wait()
        return "Parole"

    provider.script = slowly
    held = asyncio.gather(*(dictate(author) for _ in range(3)))
    await eventually(lambda: len(provider.requests) == 3)
    assert expect(await dictate(author), 429)["code"] == "too_many_runs"
    gate.set()
    assert [reply.status_code for reply in await held] == [200] * 3

    refusals = [reply for _ in range(10) if (reply := await dictate(author)).status_code == 429]
    assert (refusals[0].json()["code"], int(refusals[0].headers["Retry-After"]) > 0) == ("rate_limited", True)
    # The allowance refills as time passes, so one question may still get in.
    assert "rate_limited" in [(await chat.post("Chi è?")).json().get("code") for chat in chats]
