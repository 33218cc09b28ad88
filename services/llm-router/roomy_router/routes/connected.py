"""Providers that the owner of a personal installation has connected from the browser."""

import os
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w

from roomy_core.errors import Invalid
from roomy_core.proto.router_admin_pb2 import Connection
from roomy_router.routes.providers import Provider
from roomy_router.routes.sources import HOSTED, make_provider
from roomy_router.routes.table import OUTPUT_CAPS, Routes, suggest

SERVER = "local"
FILE_NAME = "connected.toml"

Tables = dict[str, dict[str, Any]]
"""By provider, the primary first. Only what the owner gave is kept, so a new release brings new suggested models."""

# A model on the author's own machine may have to load first, and reads slowly.
_OWN_SERVER = {
    "label": "Your server",
    "kind": "openai-compatible",
    "slots": 2,
    "first_text_seconds": 300,
    "idle_seconds": 120,
    "total_seconds": 1800,
}
_OLLAMA_WINDOW = 4096
_SMALL_WINDOW = 8192


def table_of(connection: Connection) -> tuple[str, dict[str, Any]]:
    name = connection.provider or SERVER
    table: dict[str, Any] = {"api_key": connection.api_key} if connection.api_key.strip() else {}
    if model := connection.model.strip():
        table["suggested"] = dict.fromkeys(("default", *OUTPUT_CAPS), model)
    if name == SERVER:
        window = connection.context_window or _OLLAMA_WINDOW
        table |= {"base_url": connection.base_url, "context_window": window, "small_model": window <= _SMALL_WINDOW}
    elif name not in HOSTED:
        raise Invalid("bad_route", f"There is no such provider. {suggest(name, [*HOSTED, SERVER])}")
    elif "api_key" not in table:
        raise Invalid("bad_route", f"Paste a key from your {HOSTED[name]['label']} account.")
    return name, table


def provider_of(name: str, table: Mapping[str, Any], configured: Routes) -> Provider:
    base = _OWN_SERVER if name not in HOSTED else configured.providers[name].model_dump()
    return make_provider(name, {**base, **table}, {})


def read(path: Path) -> Tables:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError):
        raise Invalid("bad_routes_file", f"{path} cannot be read. Delete it and connect the model again.") from None


def write(path: Path, tables: Tables) -> None:
    # A temporary file is created with mode 0600, so the key is never readable by others, even for a moment.
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        tomli_w.dump(tables, file)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)
