"""OpenAI's chat completions, which five hosted providers and most self-hosted servers speak."""

from roomy_router.wire.base import (
    Finish,
    Json,
    Message,
    Prompt,
    Reply,
    Usage,
    cache_marks,
    count,
    split_system,
    text_blocks,
)
from roomy_router.wire.failures import from_body

_FINISHES: dict[str, Finish] = {
    "length": "cut_off",
    "model_length": "cut_off",
    "content_filter": "model_refused",
    **dict.fromkeys(("error", "abort", "aborted", "insufficient_system_resource"), "provider_error"),
}


def headers(key: str | None) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"} if key else {}


def request(prompt: Prompt) -> tuple[str, Json]:
    target = prompt.choice.target
    provider = target.provider
    marked = cache_marks(prompt.messages) if provider.cache == "marks" else []

    def content(messages: list[Message]) -> str | list[Json]:
        return text_blocks(messages, marked) if marked else "\n\n".join(message.text for message in messages)

    # Many chat templates refuse a second system message, or two turns in a row from one side.
    system, turns = split_system(prompt.messages)
    turns = [("system", system), *turns] if system else turns
    body: Json = {
        "model": target.model,
        "messages": [{"role": role, "content": content(messages)} for role, messages in turns],
        provider.output_cap_field: prompt.max_tokens,
    }
    if prompt.stream:
        body["stream"] = True
        if provider.ask_usage:
            body["stream_options"] = {"include_usage": True}
    if prompt.schema and provider.structured == "json":
        body["response_format"] = {"type": "json_object"}
    elif prompt.schema:
        wanted = {"name": prompt.name, "schema": prompt.schema, "strict": True}
        body["response_format"] = {"type": "json_schema", "json_schema": wanted}
    if provider.cache == "key":
        body["prompt_cache_key"] = prompt.cache_key
    if prompt.choice.upstreams:
        body["provider"] = prompt.choice.upstreams
    return "/chat/completions", body


def read(event: Json, reply: Reply) -> None:
    groq = event.get("x_groq")
    if counts := event.get("usage") or (groq and groq.get("usage")):
        reply.usage = counts
    if event.get("error") or event.get("object") == "error" or (groq and groq.get("error")):
        raise from_body(event)
    if not (choices := event.get("choices")):
        return
    choice = choices[0]
    if delta := choice.get("delta") or choice.get("message"):
        if content := delta.get("content"):
            if isinstance(content, str):
                reply.pieces.append(content)
            else:
                reply.pieces += [part["text"] for part in content if part.get("type") == "text"]
        if delta.get("refusal"):
            reply.finish = "model_refused"
    if (finish := choice.get("finish_reason")) and reply.finish in (None, "stop"):
        reply.finish = _FINISHES.get(finish, "stop")


def usage(counts: Json) -> Usage:
    cost = counts.get("cost")
    return Usage(
        input=count(counts, "prompt_tokens"),
        output=count(counts, "completion_tokens"),
        cache_read=count(counts, "prompt_tokens_details", "cached_tokens") or count(counts, "prompt_cache_hit_tokens"),
        cache_write=count(counts, "prompt_tokens_details", "cache_write_tokens"),
        billed_usd=cost if isinstance(cost, int | float) else None,
    )
