"""What an attempt cost."""

from datetime import datetime

from roomy_router.routes.providers import Target
from roomy_router.wire.base import Usage


def needs_price_list(target: Target) -> bool:
    """If so, `cost` belongs in a thread: the list is large, and is loaded on first use."""
    return bool(target.provider.price_list) and target.settings.price is None


def cost(target: Target, usage: Usage, when: datetime) -> float | None:
    """In US dollars, each token priced once. A model with no known price is unpriced, never free."""
    if usage.billed_usd is not None:
        return usage.billed_usd
    if price := target.settings.price:
        return (
            (usage.input - usage.cache_read - usage.cache_write) * price.input
            + usage.cache_read * (price.input if price.cache_read is None else price.cache_read)
            + usage.cache_write * (price.input if price.cache_write is None else price.cache_write)
            + usage.output * price.output
        ) / 1e6
    if not target.provider.price_list:
        return None
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=usage.input,
        output_tokens=usage.output,
        cache_read_tokens=usage.cache_read,
        cache_write_tokens=usage.cache_write,
    )
    try:
        found = genai_prices.calc_price(
            counts, target.model, provider_id=target.provider.price_list, genai_request_timestamp=when
        )
    except (LookupError, ValueError):
        return None
    return float(found.total_price)
