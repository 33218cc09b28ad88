"""The routes file, each route's models, and the keys that no route uses."""

import asyncio
import os
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from roomy_cli.doctor.findings import Finding
from roomy_cli.doctor.routers import Router
from roomy_core.errors import Invalid, RoomyError
from roomy_core.proto.router_admin_pb2 import ProviderInfo, RouteTable
from roomy_router.routes import sources
from roomy_router.routes.table import TRANSCRIPTION


def check_routes_file() -> Finding:
    path = os.environ.get("ROOMY_ROUTES")
    if not path:
        return Finding("ok", "routes file", "None is set here (ROOMY_ROUTES).")
    try:
        sources.load(Path(path), os.environ)
    except Invalid as error:
        return Finding("FAIL", "routes file", error.detail)
    return Finding("ok", "routes file", f"{path} is valid.")


async def check_models(router: Router) -> AsyncIterator[Finding]:
    table = await router.routes()
    yield Finding("ok", "router", router.where)
    for finding in _gaps(table):
        yield finding
    providers = {provider.name: provider for provider in table.providers}
    scopes_of: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
    for route in table.routes:
        for target in filter(None, (route.primary, route.fallback)):
            scopes_of[target, route.scope == TRANSCRIPTION].append(route.scope)
    routed = {target.partition("/")[0] for target, _ in scopes_of}
    checks = [
        *(_target(router, target, scopes, providers) for (target, _), scopes in scopes_of.items()),
        *(_spare_key(router, each) for each in table.providers if each.usable and each.name not in routed),
    ]
    for task in [asyncio.create_task(check) for check in checks]:
        yield await task


def _gaps(table: RouteTable) -> list[Finding]:
    findings = [
        Finding("FAIL", f"scope {route.scope}", f"Its override is not in use. {route.problem}")
        for route in table.routes
        if route.problem
    ]
    if unrouted := [route.scope for route in table.routes if not route.primary and route.scope != TRANSCRIPTION]:
        remedy = "Set a provider's key, such as ANTHROPIC_API_KEY, or add [scopes.default] to the routes file."
        findings.append(Finding("FAIL", "routes", f"There is no model for {', '.join(unrouted)}. {remedy}"))
    return findings


async def _target(router: Router, target: str, scopes: list[str], providers: dict[str, ProviderInfo]) -> Finding:
    name, _, model = target.partition("/")
    try:
        result = await router.test(target, scopes[0])
    except RoomyError as error:
        return Finding("FAIL", target, error.detail)
    if result.ok:
        return Finding("ok", target, f"Answered in {result.latency_ms} ms. Serves {', '.join(scopes)}.")
    if result.code == "trial_model":
        return Finding("warn", target, "The trial model is in use, and is not tested. Connect a model for real work.")
    remedy = _remedy(result.code, providers[name])
    if result.code == "unknown_model":
        remedy = f"Change it in the route of {', '.join(scopes)}."
        with suppress(RoomyError):
            if close := get_close_matches(model, await router.models(name), n=1):
                remedy = f'Did you mean "{close[0]}"? {remedy}'
    return Finding("FAIL", target, f"{result.detail} {remedy} ({result.code})")


async def _spare_key(router: Router, provider: ProviderInfo) -> Finding:
    """Listing the models costs nothing. No author is affected yet, so a failure is only a warning."""
    try:
        await router.models(provider.name)
    except RoomyError as error:
        return Finding("warn", provider.name, f"No route uses it. {error.detail} {_remedy(error.code, provider)}")
    return Finding("ok", provider.name, "Lists its models. No route uses it.")


def _remedy(code: str, provider: ProviderInfo) -> str:
    if code == "bad_key":
        if provider.connected:
            return "Connect it again with a valid key."
        return f"Put a valid key in {provider.key_variable or f'api_key of [providers.{provider.name}]'}."
    if code in ("provider_unreachable", "provider_timeout"):
        return f"Check that {provider.base_url} is right, and can be reached from the router."
    if code in ("request_rejected", "unreadable_reply"):
        return f'Choose a model with structured output, or set structured = "json" in [providers.{provider.name}].'
    if code == "quota_exhausted":
        return f"Add funds or raise the limit at {provider.label}."
    if code == "untrusted_certificate":
        return "Name its authority's certificate in SSL_CERT_FILE."
    return "Try again, or choose another model."
