"""Which targets serve each scope, and the rules that a route must keep."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from roomy_core.errors import CallFailed, Invalid
from roomy_core.proto.router_pb2 import AllowedProviders, Limits
from roomy_core.text import clean
from roomy_router.routes.providers import Provider, Target

OUTPUT_CAPS = {"chat": 4096, "proofreading": 16_384, "rewriting": 16_384, "structure": 16_384, "chapter": 16_384}
TRANSCRIPTION = "transcription"
SCOPES = (*OUTPUT_CAPS, TRANSCRIPTION)


@dataclass(frozen=True)
class Route:
    primary: Target
    fallback: Target | None
    source: str
    """file, keys, connected, trial or override."""

    @property
    def targets(self) -> tuple[Target, ...]:
        return (self.primary, self.fallback) if self.fallback else (self.primary,)


def written(route: Route | None) -> tuple[str, str]:
    """Primary and fallback as an operator writes them; empty where there is none."""
    return (str(route.primary), str(route.fallback or "")) if route else ("", "")


@dataclass(frozen=True)
class Choice:
    """A target that may serve one call."""

    target: Target
    fallback: bool = False
    upstreams: dict[str, list[str]] = field(default_factory=dict)
    """For an aggregator: the vendors that it may `only` use, and those that it must `ignore`."""


@dataclass(frozen=True)
class Routes:
    providers: Mapping[str, Provider]
    scopes: Mapping[str, Route]

    @property
    def routes_text(self) -> bool:
        return any(scope in OUTPUT_CAPS for scope in self.scopes)

    def route(self, scope: str) -> Route:
        if route := self.scopes.get(check_scope(scope)):
            return route
        if scope == TRANSCRIPTION:
            raise CallFailed("no_model_configured", "Dictation is off: the transcription scope has no route.")
        raise CallFailed(
            "no_model_configured",
            f"No model is set up for {scope}. Connect a model, or set a provider's key such as ANTHROPIC_API_KEY.",
        )

    def target(self, text: str) -> Target:
        name, _, model = text.strip().partition("/")
        if not model or len(model) > 200 or not (model.isascii() and model.isprintable()) or " " in model:
            raise Invalid("bad_route", 'Write a target as provider/model, such as "mistral/mistral-large-4".')
        return Target(self.provider(name), model)

    def provider(self, name: str) -> Provider:
        provider = self.providers.get(name)
        if provider is None:
            raise Invalid("bad_route", f'There is no provider "{clean(name[:40])}". {suggest(name, self.providers)}')
        if provider.lacks_key:
            variable = provider.api_key_env[0]
            raise Invalid("bad_route", f"{name} has no key. Set {variable} in the router's environment.")
        return provider

    def build(self, scope: str, primary: str, fallback: str | None, source: str) -> Route:
        route = Route(self.target(primary), self.target(fallback) if fallback else None, source)
        if route.fallback and (shared := shared_upstream(route.primary.provider, route.fallback.provider)):
            raise Invalid(
                "dependent_fallback",
                f"{route.primary} and {route.fallback} both depend on {shared}, so they would fail together. "
                "Choose a fallback from another provider, or none.",
            )
        if scope == TRANSCRIPTION and not all(can_transcribe(target.provider) for target in route.targets):
            raise Invalid(
                "bad_route",
                "Transcription needs an OpenAI-style endpoint. Choose openai, mistral, groq or a self-hosted server.",
            )
        return route

    def choices(self, scope: str, allowed: AllowedProviders) -> list[Choice]:
        """The scope's targets that may see a workspace's text, the primary first."""
        route = self.route(scope)
        found = []
        for target in route.targets:
            if not allowed.all and target.provider.name not in allowed.names:
                continue
            upstreams = self._upstreams(route, allowed) if target.provider.aggregator else {}
            if upstreams.get("only") != []:
                found.append(Choice(target, target is not route.primary, upstreams))
        if not found:
            names = " and ".join(target.provider.name for target in route.targets)
            raise CallFailed(
                "provider_not_allowed",
                f"This work goes to {names}, which this workspace does not allow to see its text. Change the allowed "
                "providers in its settings; an aggregator also needs one of the vendors behind it.",
            )
        return found

    def _upstreams(self, route: Route, allowed: AllowedProviders) -> dict[str, list[str]]:
        direct = [target.provider for target in route.targets if not target.provider.aggregator]
        ignore = self._slugs(provider.upstream or provider.name for provider in direct)
        limits = {"ignore": ignore} if ignore else {}
        if not allowed.all:
            limits["only"] = [slug for slug in self._slugs(allowed.names) if slug not in ignore]
        return limits

    def _slugs(self, vendors: Iterable[str]) -> list[str]:
        """A name that is not a provider's is taken for the aggregator's own, such as `amazon-bedrock`."""
        known = self.providers
        return [slug for name in vendors for slug in (known[name].aggregator_slugs if name in known else [name])]


def check_scope(scope: str) -> str:
    if scope not in SCOPES:
        raise Invalid("unknown_scope", f"There is no such scope. {suggest(scope, SCOPES)}")
    return scope


def suggest(given: str, known: Collection[str]) -> str:
    close = get_close_matches(given[:100], known, n=1)
    return f'Did you mean "{close[0]}"?' if close else f"Use one of: {', '.join(known)}."


def shared_upstream(one: Provider, other: Provider) -> str | None:
    if one.aggregator and other.aggregator:
        return "an aggregator"
    if one.upstream and other.upstream:
        return one.upstream if one.upstream == other.upstream else None
    if (one.upstream or one.name) == (other.upstream or other.name):
        return one.upstream or one.name
    return one.address if one.address == other.address else None


def can_transcribe(provider: Provider) -> bool:
    return provider.kind == "openai-compatible" and not provider.aggregator


def output_cap(scope: str, target: Target) -> int:
    return min(OUTPUT_CAPS[scope], target.window // 4)


def limits(scope: str, route: Route) -> Limits:
    def room(target: Target) -> int:
        if target.provider.small_model:
            return target.window // 2
        return max(target.window - output_cap(scope, target) - target.provider.reasoning_tokens, target.window // 4)

    return Limits(
        input_tokens=min(map(room, route.targets)),
        output_tokens=min(output_cap(scope, target) for target in route.targets),
        small_model=any(target.provider.small_model for target in route.targets),
    )
