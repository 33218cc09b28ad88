"""Builds the image, starts the Compose trial with its own script, and asks a specialist. Needs a Docker engine.

ROOMY_TEST_BASE_IMAGE replaces both base images. Jaeger is left out: check_jaeger.py covers traces.
"""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.support.author import Author
from tests.support.chat import NOVEL
from tests.support.servers import free_port
from tests.support.stack import SERVICES

ROOT = Path(__file__).parents[2]
IMAGE = "roomy:check"
ROUTES = """
[providers.lab]
kind = "openai-compatible"
base_url = "http://provider:8080/v1"
context_window = 128000
[scopes.default]
primary = "lab/scripted"
"""
PROVIDER = """
import asyncio
from aiohttp import web
from tests.support.chat import consulting, panel
from tests.support.provider import ScriptedProvider

async def serve():
    async with ScriptedProvider() as provider:
        provider.script = panel(consulting("medicine"))
        await web.TCPSite(provider._runner, "0.0.0.0", 8080).start()
        await asyncio.Event().wait()

asyncio.run(serve())
"""

pytestmark = pytest.mark.timeout(1800)


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture
def trial(tmp_path):
    """Runs a command in a copy of deploy/compose, so that the secrets and volumes are not those of a real trial."""
    base = os.environ.get("ROOMY_TEST_BASE_IMAGE")
    arguments = [f"--build-arg={name}_IMAGE={base}" for name in ("NODE", "PYTHON") if base]
    output("docker", "build", "--network=host", "--quiet", f"--tag={IMAGE}", *arguments, ROOT)

    folder = shutil.copytree(ROOT / "deploy/compose", tmp_path / "compose", ignore=shutil.ignore_patterns(".env"))
    (folder / "routes.toml").write_text(ROUTES)
    provider = {"image": IMAGE, "entrypoint": ["python", "-c", PROVIDER], "working_dir": "/src", "init": True}
    provider["volumes"] = [f"{ROOT}/tests:/src/tests:ro"]
    (folder / "compose.override.yaml").write_text(json.dumps({"services": {"provider": provider}}))
    port = free_port()
    environment = os.environ | {
        "COMPOSE_PROJECT_NAME": f"roomy-check-{port}",
        "IMAGE": IMAGE,
        "GATEWAY_PORT": str(port),
    }
    for name in ("POSTGRES_IMAGE", "RABBITMQ_IMAGE"):
        environment[name] = os.environ.get(f"ROOMY_TEST_{name}", "")
    compose = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]

    def run(program, *rest):
        return output(*(compose if program == "compose" else [program]), *rest, cwd=folder, env=environment)

    yield run
    print(run("compose", "logs", "--tail=10"))
    run("compose", "down", "--volumes", "--timeout=1")


async def test_the_stack_answers_a_specialist_question_and_keeps_it_across_a_restart(trial):
    def up():
        printed = trial("./up", "--no-build", "provider", *SERVICES)
        return re.search(r"Roomy: +(\S+)\nSign in: (\w{48})\n", printed).groups()

    url, token = up()
    assert "<script" in httpx.get(url, headers={"Accept": "text/html"}).text
    async with Author(url, token) as author:
        chat = await author.new_chat(await author.import_novel(NOVEL))
        assert (await chat.ask("Sopravvive?")).text == "The synthesis."
        (opinion,) = (await chat.messages())[1]["contributions"]
        assert (opinion["status"], opinion["text"]) == ("completed", "Opinion of medicine.")
        assert trial("compose", "exec", "-T", "gateway", "id", "-u") == "10001\n"

        services = json.loads(trial("compose", "config", "--format=json"))["services"].values()
        assert {port["host_ip"] for service in services for port in service.get("ports", ())} == {"127.0.0.1"}

        trial("compose", "down")
        assert up() == (url, token)
        assert (await chat.ask("E poi?")).outcome == "success"
        assert len(await chat.messages()) == 4
