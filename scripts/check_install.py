"""Installs Roomy outside the checkout, from a built wheel and from a git URL, and asks each copy a question.

Both come from the last commit. Run it with `make check-install`.
"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from tests.support.command import Commands
from tests.support.provider import DIRECT_ANSWER, ScriptedProvider

ROOT = Path(__file__).resolve().parent.parent
UV = Path(sys.executable).with_name("uv")


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def build_wheel(folder: Path) -> str:
    """By way of the source distribution, which shows that it is complete too."""
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    run(UV, "build", "--quiet", "--python", sys.executable, "--out-dir", folder, folder / "clone")
    return str(next(folder.glob("*.whl")))


def install(requirement: str, venv: Path) -> Path:
    run(UV, "venv", "--quiet", "--python", sys.executable, venv)
    run(UV, "pip", "install", "--quiet", "--python", venv, "--constraint", ROOT / "requirements.txt", requirement)
    return venv / "bin/roomy"


async def check(program: Path, folder: Path) -> None:
    async with ScriptedProvider() as provider, Commands(folder / "data", program) as roomy:
        (folder / "routes.toml").write_text(provider.routes())
        server = await roomy.up(routes=folder / "routes.toml")
        link = httpx.URL(server.link)
        async with httpx.AsyncClient(follow_redirects=True) as browser:
            page = (await browser.get(link)).raise_for_status().text
            script = await browser.get(link.join(re.findall(r'src="(/assets/[^"]+\.js)"', page)[0]))
            assert "javascript" in script.headers["content-type"], "the browser app is not served"
            bearer = {"Authorization": f"Bearer {link.params['token']}"}
            sample = await browser.post(link.join("/api/v1/novels/sample"), json={}, headers=bearer)
        answer = await roomy.run("ask", "--novel", sample.raise_for_status().json()["id"], "Who is Vittoria?")
        assert answer.out.strip() == DIRECT_ANSWER, answer
        assert "midwife" in provider.requests[0].prompt


def main() -> None:
    for name in [name for name in os.environ if name.startswith(("ROOMY_", "PYTHONPATH"))]:
        del os.environ[name]
    for source in ("a wheel", "a git URL"):
        with tempfile.TemporaryDirectory(prefix="roomy-install-") as name:
            folder = Path(name)
            requirement = build_wheel(folder) if source == "a wheel" else f"git+{ROOT.as_uri()}"
            asyncio.run(check(install(requirement, folder / "venv"), folder))
            print(f"Installed from {source}, Roomy serves the app and answers.")


if __name__ == "__main__":
    main()
