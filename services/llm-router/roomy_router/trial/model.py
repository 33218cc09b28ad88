"""The router's side: one child process, started on first need."""

import asyncio
import json
import secrets
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from roomy_core.errors import CallFailed
from roomy_router.trial.recipe import SMOL_LM3

OnProgress = Callable[[str, int, int], None]
"""Takes the reason for the wait (`download`, `convert` or `load`), then bytes done and in all, or zeros."""

DEFAULT = SMOL_LM3
_EXTRA = ("gguf", "huggingface_hub", "numpy", "psutil", "xllamacpp")


class TrialModel:
    def __init__(self, cache_dir: Path | None = None) -> None:
        self._folder = cache_dir or user_cache_path("roomy")
        self._child: asyncio.subprocess.Process | None = None
        self._start: asyncio.Task[tuple[str, str]] | None = None
        self._watchers: list[OnProgress] = []
        self._progress: tuple[str, int, int] | None = None

    async def ready(self, on_progress: OnProgress) -> tuple[str, str]:
        """The server's base URL and API key. Ask before every call: both change when the server is restarted."""
        if self._start is None or (self._start.done() and not self._alive()):
            self._progress = None
            self._start = asyncio.create_task(self._launch())
            # Every caller may have left by the time that it fails.
            self._start.add_done_callback(lambda task: task.cancelled() or task.exception())
        start = self._start
        if not start.done():
            if self._progress:
                on_progress(*self._progress)
            self._watchers.append(on_progress)
            try:
                # Unlike a plain await, this lets the download go on when its caller is cancelled.
                await asyncio.wait([start])
            finally:
                self._watchers.remove(on_progress)
        if start.cancelled():
            raise CallFailed("trial_model_stopped", "Roomy stopped while the trial model was starting.")
        return start.result()

    async def close(self) -> None:
        if self._start:
            self._start.cancel()
            await asyncio.wait([self._start])
        await self._end_child()

    def _alive(self) -> bool:
        return self._child is not None and self._child.returncode is None

    async def _end_child(self) -> None:
        if self._child:
            with suppress(ProcessLookupError):
                self._child.kill()
            await self._child.communicate()
            self._child = None

    async def _launch(self) -> tuple[str, str]:
        if not all(map(find_spec, _EXTRA)):
            raise CallFailed(
                "trial_model_not_installed",
                "No model is configured. Set a provider's key, such as MISTRAL_API_KEY, "
                "or install Roomy with its `trial` extra; then restart it.",
            )
        await self._end_child()
        # In a session of its own, so that Ctrl-C reaches only Roomy, which then stops things in order.
        self._child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "roomy_router.trial.child"),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            start_new_session=True,
        )
        key = secrets.token_urlsafe()
        try:
            return await self._follow(self._child, key), key
        except BaseException:
            await self._end_child()
            raise

    async def _follow(self, child: asyncio.subprocess.Process, key: str) -> str:
        assert child.stdin
        assert child.stdout
        # Not as arguments, which other users of the computer can read.
        order = {"recipe": DEFAULT._asdict(), "folder": str(self._folder), "key": key}
        child.stdin.write(json.dumps(order).encode() + b"\n")
        async for line in child.stdout:
            match json.loads(line):
                case ["ready", str(base_url)]:
                    return base_url
                case ["failed", code, detail]:
                    raise CallFailed(code, detail)
                case [reason, done, total]:
                    self._progress = (reason, done, total)
                    for watcher in tuple(self._watchers):
                        watcher(reason, done, total)
        raise CallFailed(
            "trial_model_crashed",
            f"The trial model ended with status {await child.wait()} while starting; it may have run out of memory. "
            f"Its log is {self._folder / 'start.log'}.",
        )
