"""The child process: prepares the model if need be, then serves it until its standard input closes.

It reads one JSON order, and answers with JSON lines: progress, then `ready` or `failed`.
"""

import fcntl
import json
import os
import shutil
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

from roomy_core.errors import CallFailed
from roomy_router.trial import machine
from roomy_router.trial.recipe import CONTEXT_WINDOW, File, Recipe


class Parent:
    def __init__(self) -> None:
        self._pipe = os.fdopen(os.dup(1), "w", buffering=1)
        self._next_progress = 0.0

    def tell(self, *event: object) -> None:
        self._pipe.write(json.dumps(event) + "\n")

    def progress(self, reason: str, done: int, total: int) -> None:
        if done in (0, total) or time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + 0.5
            self.tell(reason, done, total)


def prepare(recipe: Recipe, folder: Path, parent: Parent) -> Path:
    model, sources = folder / f"{recipe.name}.gguf", folder / f"{recipe.name}.source"
    with (folder / "lock").open("a") as lock:
        # Another Roomy, on another data directory, may be preparing the same model.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not model.exists():
            from roomy_router.trial import convert, download

            draft = model.with_suffix(".part")
            draft.unlink(missing_ok=True)
            missing = download.gather(recipe, sources)
            machine.require_disk(folder, download.bytes_left(missing, sources) + recipe.converted_bytes)
            download.fetch(recipe, missing, sources, parent.progress)
            convert.convert(recipe, sources, draft, parent.progress)
            with draft.open("rb") as file:
                os.fsync(file.fileno())
            draft.replace(model)
        shutil.rmtree(sources, ignore_errors=True)
    return model


def serve(model: Path, key: str) -> Any:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = str(model)
    params.model_alias = {model.stem}  # Replies would otherwise name the model by its path.
    params.hostnames, params.port = ["127.0.0.1"], 0
    params.api_keys = [key]  # Without one, any web page could call it.
    params.n_ctx, params.n_parallel = CONTEXT_WINDOW, 1
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = machine.threads()
    params.cache_ram_mib = 512
    params.ui = params.endpoint_slots = False
    try:
        return xllamacpp.Server(params)
    except RuntimeError as error:
        detail = f"The trial model did not load. If {model} is damaged, delete it and Roomy will fetch it again."
        raise CallFailed("trial_model_damaged", detail) from error


def write_output_to(path: Path | str) -> None:
    with Path(path).open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)


def die_with_parent() -> None:
    """The system closes the parent's end of this pipe however the parent ends."""
    os.read(0, 1)
    os._exit(0)


def main() -> None:
    order = json.loads(sys.stdin.readline())
    threading.Thread(target=die_with_parent, daemon=True).start()
    parent, folder = Parent(), Path(order["folder"])
    recipe = Recipe(**order["recipe"] | {"files": [File(*file) for file in order["recipe"]["files"]]})
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_output_to(folder / "start.log")
        machine.require_memory(recipe.memory_bytes)
        model = prepare(recipe, folder, parent)
        parent.progress("load", 0, 0)
        server = serve(model, order["key"])
    except CallFailed as error:
        parent.tell("failed", error.code, error.detail)
    except OSError as error:
        parent.tell("failed", "trial_model_failed", f"The trial model cannot use {folder}: {error.strerror}.")
    except Exception as error:
        traceback.print_exc()
        detail = f"The trial model did not start ({type(error).__name__}). Its log is {folder / 'start.log'}."
        parent.tell("failed", "trial_model_failed", detail)
    else:
        # From here on, the server's log could quote an author.
        write_output_to(os.devnull)
        parent.tell("ready", f"{server.listening_address}/v1")
        threading.Event().wait()


if __name__ == "__main__":
    main()
