"""The trial model as a provider."""

from pydantic import SecretStr

from roomy_router.routes.providers import Provider, Target
from roomy_router.trial import CONTEXT_WINDOW, MODEL_NAME, SYSTEM_SUFFIX

TRIAL = Provider(
    name="trial",
    label="Trial model",
    kind="openai-compatible",
    base_url="http://127.0.0.1/v1",
    context_window=CONTEXT_WINDOW,
    small_model=True,
    slots=1,
    first_text_seconds=600,
    idle_seconds=180,
    total_seconds=1800,
    system_suffix=SYSTEM_SUFFIX,
    suggested={"default": MODEL_NAME},
)


def running_at(base_url: str, key: str) -> Target:
    """Its port and key are known only once it has started."""
    return Target(TRIAL.model_copy(update={"base_url": base_url, "api_key": SecretStr(key)}), MODEL_NAME)
