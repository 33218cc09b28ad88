import asyncio
import json
import subprocess
import sys
from contextlib import aclosing

import httpx
import psutil
import pytest

from roomy_core.errors import CallFailed
from roomy_router.trial import TrialModel, model
from tests.support.router import RouterUnderTest
from tests.support.servers import wait_for


class Trial(TrialModel):
    aclose = TrialModel.close


def ignore(*_):
    pass


def server_of(parent, base_url):
    port = httpx.URL(base_url).port
    return next(child for child in parent.children() if any(c.laddr.port == port for c in child.net_connections()))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


async def complete(base_url, key):
    body = {"messages": [{"role": "user", "content": "What is the capital of France?"}], "max_tokens": 10}
    async with httpx.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=200) as client:
        return await client.post(f"{base_url}/chat/completions", json=body | {"temperature": 0})


async def test_callers_share_one_server_which_outlives_a_cancellation_and_a_crash(use_recipe, cache_home):
    recipe, folder = use_recipe(), cache_home / "roomy"
    seen, begun = [], asyncio.Event()
    async with aclosing(Trial(folder)) as trial:
        impatient = asyncio.create_task(trial.ready(lambda *_: begun.set()))
        waiting = asyncio.gather(trial.ready(lambda *step: seen.append(step)), trial.ready(ignore))
        await begun.wait()
        impatient.cancel()
        first, second = await waiting

        assert first == second == await trial.ready(ignore)
        assert list(dict.fromkeys(reason for reason, _, _ in seen)) == ["convert", "load"]
        assert seen[-2][1] == seen[-2][2] > 0
        assert {path.name for path in folder.iterdir()} == {f"{recipe.name}.gguf", "lock", "start.log"}
        # A wrong conversion still loads, but cannot answer this.
        assert "Paris" in (await complete(*first)).json()["choices"][0]["message"]["content"]
        assert (await complete(first[0], "another-key")).status_code == 401
        assert "France" not in (folder / "start.log").read_text()

        seen.clear()
        server_of(psutil.Process(), first[0]).kill()
        while (restarted := await trial.ready(lambda *step: seen.append(step))) == first:
            await asyncio.sleep(0.02)
        assert seen == [("load", 0, 0)]
        server = server_of(psutil.Process(), restarted[0])
    assert has_ended(server)


async def test_the_router_streams_text_and_schemas_from_a_real_llama_cpp_server(
    use_recipe, cache_home, new_database, monkeypatch
):
    use_recipe()
    monkeypatch.setattr(model, "user_cache_path", cache_home.joinpath)
    answer = {"type": "string", "minLength": 5, "maxLength": 40}
    schema = {"type": "object", "properties": {"city": answer}, "required": ["city"], "additionalProperties": False}
    async with RouterUnderTest.running(await new_database("sqlite"), trial=True) as router:
        city = await router.ask("What is the capital of France?", schema=schema, show="city", max_output_tokens=300)
        flood = await router.ask("1 " * 5000)

    assert city.error is None
    assert "load" in [wait.reason for wait in city.waits]
    assert len(city.shown) >= 5
    assert json.loads(city.result.text) == {"city": city.shown}
    attempt = city.attempts[-1]
    assert (attempt.provider, attempt.status) == ("trial", "completed")
    assert min(attempt.input_tokens, attempt.output_tokens) > 0
    assert flood.code == "context_overflow"


def test_the_server_ends_when_its_parent_is_killed(use_recipe, cache_home):
    program = f"""
import asyncio, pathlib
from roomy_router.trial import model
from roomy_router.trial.recipe import File, Recipe
model.DEFAULT = {use_recipe()!r}
async def main():
    trial = model.TrialModel(pathlib.Path({str(cache_home / "roomy")!r}))
    print((await trial.ready(lambda *_: None))[0], flush=True)
    await asyncio.Event().wait()
asyncio.run(main())
"""
    with psutil.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as parent:
        try:
            server = server_of(parent, parent.stdout.readline().strip())
        finally:
            parent.kill()
    wait_for(lambda: has_ended(server), "the server's exit")


@pytest.mark.parametrize(
    ("need", "code"), [("memory_bytes", "trial_model_no_memory"), ("converted_bytes", "trial_model_no_disk")]
)
async def test_a_computer_that_is_too_small_is_told_before_any_download(use_recipe, tmp_path, need, code):
    use_recipe(**{need: 10**16})
    seen = []
    with pytest.raises(CallFailed, match=r"needs 100000\d\d\.\d GB.*MISTRAL_API_KEY") as caught:
        await Trial(tmp_path).ready(lambda *step: seen.append(step))
    assert (caught.value.code, seen) == (code, [])


async def test_a_damaged_model_is_named(use_recipe, tmp_path):
    path = tmp_path / f"{use_recipe().name}.gguf"
    path.write_bytes(b"GGUF")
    with pytest.raises(CallFailed) as caught:
        await Trial(tmp_path).ready(ignore)
    assert str(path) in caught.value.detail


async def test_without_the_extra_the_error_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setattr(model, "_EXTRA", ("numpy", "a_package_that_is_not_installed"))
    with pytest.raises(CallFailed, match=r"provider's key.*`trial` extra"):
        await Trial(tmp_path).ready(ignore)
