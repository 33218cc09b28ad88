"""Fetches the makers' files. Hugging Face's own client cannot resume a download after a restart, so this does."""

import hashlib
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx
from huggingface_hub import hf_hub_url, try_to_load_from_cache

from roomy_core.errors import CallFailed
from roomy_router.trial.recipe import File, Recipe

_TRIES_WITHOUT_PROGRESS = 3


def gather(recipe: Recipe, folder: Path) -> list[File]:
    """Links in the files that the Hugging Face cache already holds, and returns those still missing."""
    folder.mkdir(exist_ok=True)
    for file in recipe.files:
        path = folder / file.name
        cached = try_to_load_from_cache(recipe.repository, file.name, revision=recipe.revision)
        if not path.exists():
            path.unlink(missing_ok=True)  # A link to something that has since been deleted.
            if isinstance(cached, str):
                path.symlink_to(Path(cached).absolute())
    return [file for file in recipe.files if not (folder / file.name).exists()]


def bytes_left(files: list[File], folder: Path) -> int:
    return sum(file.size - _size(folder / f"{file.name}.part") for file in files)


def fetch(recipe: Recipe, files: list[File], folder: Path, progress: Callable[[str, int, int], None]) -> None:
    total = sum(file.size for file in recipe.files)
    before = total - sum(file.size for file in files)
    with httpx.Client(follow_redirects=True, timeout=httpx.Timeout(120, connect=10)) as client:
        for file in files:
            part = folder / f"{file.name}.part"
            progress("download", before + _size(part), total)
            url = hf_hub_url(recipe.repository, file.name, revision=recipe.revision)
            for size in _complete(client, url, part, file.size):
                progress("download", before + size, total)
            with part.open("rb") as content:
                if hashlib.file_digest(content, "sha256").hexdigest() != file.sha256:
                    part.unlink()
                    raise _failed(url, f"{file.name} arrived damaged")
            part.replace(folder / file.name)
            before += file.size


def _complete(client: httpx.Client, url: str, part: Path, size: int) -> Iterator[int]:
    """Yields the length of `part` as it grows."""
    failures, furthest = 0, _size(part)
    while _size(part) < size:
        if failures:
            time.sleep(failures / 2)
        reason = "the connection ended early"
        try:
            yield from _append(client, url, part, size)
        except httpx.HTTPStatusError as error:
            reason = f"HTTP {error.response.status_code}"
        except httpx.HTTPError as error:
            reason = type(error).__name__
        failures = 0 if _size(part) > furthest else failures + 1
        furthest = max(furthest, _size(part))
        if failures == _TRIES_WITHOUT_PROGRESS and _size(part) < size:
            raise _failed(url, reason)


def _append(client: httpx.Client, url: str, part: Path, size: int) -> Iterator[int]:
    headers = {"Range": f"bytes={_size(part)}-", "Accept-Encoding": "identity"}
    with client.stream("GET", url, headers=headers) as response:
        response.raise_for_status()
        with part.open("ab" if response.status_code == 206 else "wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                yield min(file.tell(), size)
                if file.tell() > size:
                    return


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _failed(url: str, reason: str) -> CallFailed:
    detail = f"The trial model could not be downloaded from {httpx.URL(url).host}: {reason}. Try again to resume."
    return CallFailed("trial_model_download_failed", detail)
