import json
import signal
import socket
import stat
import subprocess
import sys

import httpx
import pytest

from tests.support.command import ended, one_error
from tests.support.servers import free_port


async def test_the_link_and_the_data_survive_a_kill_and_ctrl_c_stops_cleanly(commands, tmp_path):
    port, book = free_port(), tmp_path / "Il faro.txt"
    book.write_text("Capitolo 1\n\nVittoria accese la lampada.\n")
    first = await commands.up("--port", port)
    imported = await commands.run("import", book)
    assert imported.status == 0, imported
    assert f"already running on {commands.data_dir}, at http://127.0.0.1:{port}" in one_error(await commands.run("up"))
    for path in (commands.data_dir, *commands.data_dir.iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path

    first.kill()
    await first.wait()
    assert "Is `roomy up` running?" in one_error(await commands.run("novels"))
    second = await commands.up("--port", port)

    assert second.link == first.link
    async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}") as browser:
        await browser.get(second.link)
        assert [novel["id"] for novel in (await browser.get("/api/v1/novels")).json()["items"]] == imported.out.split()
    second.send_signal(signal.SIGINT)
    result = await ended(second)
    assert (result.status, result.err) == (0, "")


async def test_a_given_token_signs_in_and_is_kept_for_the_other_commands(commands):
    process = await commands.up(bootstrap_token="a token&with=odd+characters")

    async with httpx.AsyncClient() as browser:
        assert (await browser.get(process.link)).cookies
    assert json.loads((await commands.run("novels", "--json")).out) == []


async def test_a_busy_port_is_named(commands):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = one_error(await commands.run("up", "--port", port))
    assert f"127.0.0.1:{port}: Address already in use. Choose another with --port." in line


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"runs_per_minute": "many"}, "ROOMY_RUNS_PER_MINUTE: Input should be a valid integer"),
        ({"amqp_url": "amqp://roomy:hunter2@127.0.0.1:port/"}, "ROOMY_AMQP_URL must look like"),
        ({"routes": "nowhere.toml"}, "nowhere.toml"),
        ({"database_url": "postgresql://roomy:hunter2@127.0.0.1:{port}/roomy"}, "Cannot open the database"),
    ],
)
async def test_a_bad_setting_gives_one_line(commands, settings, cause):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings = {name: value.format(port=deaf.getsockname()[1]) for name, value in settings.items()}
        line = one_error(await commands.run("up", "--port", 0, **settings))
    assert cause in line
    assert "hunter2" not in line


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "roomy_cli", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"asyncio", "fastapi", "grpc", "httpx", "pydantic", "rich", "sqlalchemy"}
