"""Routes from the routes file, else from whichever providers are at hand."""

import tomllib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field, ValidationError

from roomy_core.errors import Invalid
from roomy_core.text import toml_resource
from roomy_router.routes.providers import Model, Price, Provider, Table
from roomy_router.routes.table import OUTPUT_CAPS, SCOPES, Route, Routes, shared_upstream, suggest

_ALL_HOSTED = {"structured": "portable-schema", "retries": 1, "total_seconds": 900}
HOSTED: dict[str, dict[str, Any]] = {
    name: _ALL_HOSTED | {"upstream": name} | table for name, table in toml_resource(__package__, "hosted.toml").items()
}

T = TypeVar("T", bound=Table)


class _Scope(Table):
    primary: str
    fallback: str | None = None


class _File(Table):
    providers: dict[str, dict[str, Any]] = Field(default_factory=dict)
    scopes: dict[str, dict[str, Any]] = Field(default_factory=dict)


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, table by table."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both_tables else value
    return result


def make_provider(name: str, table: Mapping[str, Any], environ: Mapping[str, str]) -> Provider:
    where = f"providers.{name}"
    values = merged(HOSTED.get(name, {}), table) | {"name": name}
    provider = _check(Provider, values, where)
    key = next(filter(None, map(environ.get, provider.api_key_env)), None)
    return _check(Provider, values | {"api_key": key}, where) if key and not provider.api_key else provider


def load(path: Path | None, environ: Mapping[str, str]) -> Routes:
    """The providers, and the routes that the file names. Raises `Invalid` with a message that names the fix."""
    try:
        file = _check(_File, tomllib.loads(path.read_text(encoding="utf-8-sig")) if path else {}, "")
        tables: dict[str, dict[str, Any]] = {name: {} for name in HOSTED} | file.providers
        providers = {name: make_provider(name, table, environ) for name, table in tables.items()}
        return Routes(providers, _from_file(Routes(providers, {}), file.scopes))
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Invalid("bad_routes_file", f"The routes file {path} cannot be read: {cause}.") from None
    except Invalid as error:
        raise Invalid("bad_routes_file", f"In {path or 'the environment'}: {error.detail}") from None


def keyed(routes: Routes) -> list[Provider]:
    return [provider for provider in routes.providers.values() if provider.api_key and "default" in provider.suggested]


def defaults(configured: Routes, connected: Sequence[Provider], last_resort: Provider | None) -> Routes:
    """The routes before any override. The first provider at hand is primary, and the next independent one fallback."""
    # A file that routes text has said where it may go, so a stray key adds nothing.
    if configured.routes_text:
        return configured
    at_hand, source = [*connected], "connected" if connected else "keys"
    # Likewise, whoever connects a server of their own expects the text to stay there.
    if not connected or connected[0].name in HOSTED:
        at_hand += keyed(configured)
    if not at_hand and last_resort:
        at_hand, source = [last_resort], last_resort.name
    if not at_hand:
        return configured
    first = at_hand[0]
    second = next((other for other in at_hand if not shared_upstream(first, other)), None)
    scopes = {
        scope: Route(first.suggest(scope), second.suggest(scope) if second else None, source) for scope in OUTPUT_CAPS
    }
    providers = {**configured.providers, **{provider.name: provider for provider in reversed(at_hand)}}
    return Routes(providers, {**configured.scopes, **scopes})


def _from_file(routes: Routes, tables: Mapping[str, Mapping[str, Any]]) -> dict[str, Route]:
    found = {}
    for name, table in tables.items():
        if name not in (known := ("default", *SCOPES)):
            raise Invalid("bad_route", f"[scopes.{name}] is not a scope. {suggest(name, known)}")
        scope = _check(_Scope, table, f"scopes.{name}")
        try:
            found[name] = routes.build(name, scope.primary, scope.fallback, "file")
        except Invalid as error:
            raise Invalid(error.code, f"[scopes.{name}]: {error.detail}") from None
    default = found.pop("default", None)
    return (dict.fromkeys(OUTPUT_CAPS, default) if default else {}) | found


def _check(kind: type[T], values: Mapping[str, Any], where: str) -> T:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        *inner, key = map(str, first["loc"])
        table = ".".join(filter(None, [where, *inner]))
        place = f"[{table}]" if table else "the top level"
        if first["type"] == "extra_forbidden":
            owner = kind if not inner else Price if inner[-1] == "price" else Model
            detail = f'{place} has an unknown key "{key}". {suggest(key, _public(owner.model_fields))}'
        elif first["type"] == "missing":
            detail = f'{place} needs "{key}".'
        else:
            detail = f'"{key}" in {place}: {first["msg"].removeprefix("Value error, ")}.'
        raise Invalid("bad_route", detail) from None


def _public(keys: Iterable[str]) -> list[str]:
    return [key for key in keys if key != "name"]
