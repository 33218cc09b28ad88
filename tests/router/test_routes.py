"""The routes file, routes from keys, independence and allowed providers."""

import pytest

from roomy_core.errors import Invalid
from roomy_router.routes import sources
from roomy_router.routes.built_in import TRIAL
from roomy_router.routes.table import OUTPUT_CAPS, written
from tests.support.provider import Reply
from tests.support.router import routes_for

LAB = '[providers.lab]\nkind = "openai-compatible"\nbase_url = "http://127.0.0.1:1/v1"\ncontext_window = 8000\n'
TWIN = LAB.replace("lab", "twin").replace("127.0.0.1", "localhost")
ROUTE = '[scopes.default]\nprimary = "lab/a"\n'
PAIR = ROUTE + 'fallback = "twin/b"\n'


@pytest.fixture
def load(tmp_path):
    def load(text=None, **environ):
        path = tmp_path / "routes.toml"
        path.write_text(text or "", encoding="utf-8")
        return sources.defaults(sources.load(path if text else None, environ), [], None if text else TRIAL)

    return load


@pytest.mark.parametrize("name", sources.HOSTED)
def test_one_key_routes_every_text_scope(load, name):
    routes = load(**{f"{name.upper()}_API_KEY": "key\n"})
    assert set(routes.scopes) == set(OUTPUT_CAPS)
    assert {(route.primary.provider.name, route.fallback) for route in routes.scopes.values()} == {(name, None)}


def test_a_second_key_adds_the_fallbacks(load):
    routes = load(OPENAI_API_KEY="a", GOOGLE_API_KEY="b")
    assert written(routes.scopes["chat"]) == ("openai/gpt-6.1-terra", "gemini/gemini-4-hydrogen")
    assert written(routes.scopes["proofreading"]) == ("openai/gpt-6-luna", "gemini/gemini-3.5-flash-lite")


def test_the_trial_model_serves_only_when_there_is_nothing_else(load):
    assert written(load().scopes["structure"]) == ("trial/SmolLM3-3B", "")
    assert "trial" not in load(GROQ_API_KEY="a").providers


def test_a_stray_key_adds_nothing_to_a_file(load):
    routes = load("\ufeff" + LAB + ROUTE + '[scopes.chapter]\nprimary = "lab/big/one"', OPENAI_API_KEY="a")
    assert [written(routes.scopes[scope]) for scope in ("chat", "chapter")] == [("lab/a", ""), ("lab/big/one", "")]
    assert "transcription" not in routes.scopes


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        (LAB.replace("base_url", "baseurl"), 'unknown key "baseurl". Did you mean "base_url"?'),
        (LAB.replace("providers", "provider"), 'Did you mean "providers"?'),
        (LAB.replace("context_window = 8000", ""), '[providers.lab] needs "context_window"'),
        (LAB.replace("openai-compatible", "openai"), "'openai-compatible', 'anthropic' or 'gemini'"),
        (LAB.replace("http://", "http://me:sk-secret@"), "with no password"),
        (LAB + 'api_key = "sk-secret\\nmore"', "copy it again"),
        (LAB + 'api_key_env = "sk-secret"\n' + ROUTE, "the name of an environment variable"),
        (LAB + "models.a.price = {input = 1, ouptut = 2}", 'Did you mean "output"?'),
        (LAB + ROUTE.replace("default", "chats"), 'Did you mean "chat"?'),
        (LAB + ROUTE.replace("primary", "primry"), 'Did you mean "primary"?'),
        (LAB + ROUTE.replace("lab/", "labs/"), 'Did you mean "lab"?'),
        (LAB + ROUTE.replace("lab/", ""), "provider/model"),
        (ROUTE.replace("lab/", "mistral/"), "Set MISTRAL_API_KEY"),
        (LAB + ROUTE + 'fallback = "lab/b"', "Choose a fallback from another provider"),
        (LAB + TWIN + PAIR, "both depend on localhost:1"),
        (LAB + 'upstream = "x"\n' + TWIN.replace(":1/", ":2/") + 'upstream = "x"\n' + PAIR, "both depend on x"),
        ("[scopes.default\n", "line 1"),
    ],
    ids=lambda value: value[:30] if "\n" not in value else "",
)
def test_a_faulty_file_is_refused_with_the_fix(load, text, fix):
    with pytest.raises(Invalid) as raised:
        load(text)
    assert fix in raised.value.detail
    assert "routes.toml" in raised.value.detail
    assert "sk-secret" not in raised.value.detail


def test_upstreams_can_tell_apart_two_providers_behind_one_proxy(load):
    assert load(LAB + 'upstream = "x"\n' + TWIN + 'upstream = "y"\n' + PAIR).scopes["chat"].fallback


async def test_only_allowed_providers_see_the_text(router, primary, spare):
    call = await router.ask(allowed=["spare"])
    assert (call.result.provider, call.attempts[-1].fallback, primary.requests) == ("spare", True, [])
    primary.script = lambda _: Reply(status=500)
    assert (await router.ask(allowed=["lab"])).code == "provider_error"
    for allowed in ([], ["openai"]):
        assert (await router.ask(allowed=allowed)).code == "provider_not_allowed"
    assert (len(primary.requests), len(spare.requests)) == (1, 1)


async def test_an_aggregator_is_kept_from_the_fallback_s_vendor_and_from_those_not_allowed(start, primary, spare):
    router = await start(routes_for("openrouter/anthropic/claude", "gemini/g", openrouter=primary, gemini=spare))
    await router.ask()
    await router.ask(allowed=["openrouter", "gemini", "anthropic", "amazon-bedrock"])
    always = {"require_parameters": True, "data_collection": "deny", "ignore": ["google-ai-studio", "google-vertex"]}
    assert [request.body["provider"] for request in primary.requests] == [
        always,
        always | {"only": ["anthropic", "amazon-bedrock"]},
    ]
    assert (await router.ask(allowed=["openrouter", "gemini"])).result.provider == "gemini"
    assert (await router.ask(allowed=["openrouter"])).code == "provider_not_allowed"
    assert len(primary.requests) == 2
