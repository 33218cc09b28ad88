"""The peers, each installed in its own environment and bound to loopback."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import aiohttp
import platformdirs
import psutil

from tests.support.author import eventually
from tests.support.servers import free_port

KEY = f"sk-{secrets.token_hex()}"
_REQUIREMENTS = {
    "litellm": ["litellm[proxy]==1.114.3"],
    "langgraph": [
        *("langgraph==1.3.6", "langgraph-checkpoint-postgres==3.3.1", "psycopg[binary,pool]"),
        *("langchain-anthropic==1.9.3", "langchain-openai==1.8.11", "fastapi", "uvicorn[standard]"),
    ],
}
# That release of LiteLLM asks for versions of these two that cannot be had. Neither is on the path measured.
_OVERRIDES = "litellm-enterprise==0.1.79.post6\nlitellm-proxy-extras==0.4.110.post2\n"


def _environment(name):
    folder = platformdirs.user_cache_path("roomy-benchmarks") / name
    if not (folder / "installed").exists():
        uv = Path(sys.executable).with_name("uv")
        subprocess.run([uv, "venv", "--quiet", "--clear", "--python", sys.executable, folder], check=True)
        (overrides := folder / "overrides.txt").write_text(_OVERRIDES)
        install = [uv, "pip", "install", "--quiet", "--no-config", "--python", folder, "--overrides", overrides]
        subprocess.run([*install, *_REQUIREMENTS[name]], check=True)
        (folder / "installed").touch()
    return folder / "bin"


@asynccontextmanager
async def _serving(command, environment, log, ready_url):
    with log.open("ab") as output:
        process = psutil.Popen(command, env=os.environ | environment, stdout=output, stderr=output, cwd=log.parent)

    async def ready():
        assert process.poll() is None, log.read_text()
        await asyncio.sleep(0.3)
        with suppress(aiohttp.ClientError):
            async with aiohttp.request("GET", ready_url) as response:
                return response.ok

    try:
        await eventually(ready, 180)
        yield process
    finally:
        for each in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                each.kill()


@asynccontextmanager
async def litellm(folder, provider_url, *, rust):
    """Yields its process and URL. The Rust path serves Anthropic's format, at /v1/messages."""
    model = {"model": "openai/scripted", "api_base": provider_url, "api_key": "none"}
    if rust:
        model |= {"model": "anthropic/scripted", "api_base": provider_url.removesuffix("/v1")}
    config = {"model_list": [{"model_name": "scripted", "litellm_params": model}]}
    (path := folder / "litellm.yaml").write_text(json.dumps(config | {"general_settings": {"master_key": KEY}}))
    port = free_port()
    command = [_environment("litellm") / "litellm", "--config", path, "--host", "127.0.0.1", "--port", str(port)]
    environment = {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_RUST_FIRST": str(rust).lower()}
    url = f"http://127.0.0.1:{port}"
    async with _serving(command, environment, folder / "litellm.log", f"{url}/health/liveliness") as process:
        yield process, url


@asynccontextmanager
async def langgraph(folder, model_url, wire_format, database_url, context, *, workers=1):
    (path := folder / "context.txt").write_text(context, encoding="utf-8")
    port = free_port()
    command = [_environment("langgraph") / "uvicorn", "langgraph_app:app", "--app-dir", Path(__file__).parent]
    command += ["--port", str(port), "--workers", str(workers), "--no-access-log", "--timeout-keep-alive", "75"]
    settings = {"CONTEXT": path, "FORMAT": wire_format, "URL": model_url, "KEY": KEY, "DATABASE_URL": database_url}
    environment = {f"PEER_{name}": str(value) for name, value in settings.items()}
    url = f"http://127.0.0.1:{port}"
    async with _serving(command, environment, folder / "langgraph.log", f"{url}/openapi.json") as process:
        yield process, url
