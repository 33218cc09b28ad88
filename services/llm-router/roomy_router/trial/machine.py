"""What this computer can give the trial model."""

import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from roomy_core.errors import CallFailed

_INSTEAD = "or connect a provider by setting its key, such as MISTRAL_API_KEY"


def require_disk(folder: Path, needed: int) -> None:
    if (free := shutil.disk_usage(folder).free) < needed:
        detail = f"The trial model needs {_gb(needed)} in {folder}, which has {_gb(free)}. Make room, {_INSTEAD}."
        raise CallFailed("trial_model_no_disk", detail)


def require_memory(needed: int) -> None:
    memory = psutil.virtual_memory()
    # macOS keeps little memory free, and makes room on demand.
    free = memory.total if sys.platform == "darwin" else memory.available
    with suppress(OSError, ValueError):
        free = min(free, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    if free < needed:
        detail = f"The trial model needs {_gb(needed)} of memory and {_gb(free)} is free. Close programs, {_INSTEAD}."
        raise CallFailed("trial_model_no_memory", detail)


def threads() -> int:
    """One per core. Hyper-threads help only the smallest machines, and past eight, memory is the limit."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, max(psutil.cpu_count(logical=False) or 0, 4), 8)


def _gb(size: int) -> str:
    return f"{size / 1e9:.1f} GB"
