"""Gemini's generateContent."""

from urllib.parse import quote

from roomy_router.wire.base import Finish, Json, Message, Prompt, Reply, Usage, count, split_system
from roomy_router.wire.failures import from_body

_BLOCKS = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "LANGUAGE", "ESCALATION")
_FINISHES: dict[str, Finish] = {
    "STOP": "stop",
    "MAX_TOKENS": "cut_off",
    "CONTINUATION": "cut_off",
    **dict.fromkeys(_BLOCKS, "model_refused"),
}


def headers(key: str | None) -> dict[str, str]:
    return {"x-goog-api-key": key} if key else {}


def request(prompt: Prompt) -> tuple[str, Json]:
    def content(role: str, messages: list[Message]) -> Json:
        return {"role": "model" if role == "assistant" else "user", "parts": [{"text": m.text} for m in messages]}

    system, turns = split_system(prompt.messages)
    config: Json = {"maxOutputTokens": prompt.max_tokens}
    if prompt.schema:
        config["responseMimeType"] = "application/json"
        if prompt.choice.target.provider.structured != "json":
            config["responseJsonSchema"] = prompt.schema
    body = {"contents": [content(*turn) for turn in turns], "generationConfig": config}
    if system:
        body["systemInstruction"] = content("user", system)
    method = "streamGenerateContent?alt=sse" if prompt.stream else "generateContent"
    return f"/models/{quote(prompt.choice.target.model.removeprefix('models/'), safe='')}:{method}", body


def read(event: Json, reply: Reply) -> None:
    if counts := event.get("usageMetadata"):
        reply.usage = counts
    if event.get("error"):
        raise from_body(event)
    if (event.get("promptFeedback") or {}).get("blockReason"):
        reply.finish = "model_refused"
    for candidate in (event.get("candidates") or ())[:1]:
        parts = (candidate.get("content") or {}).get("parts") or ()
        reply.pieces += [part["text"] for part in parts if part.get("text") and not part.get("thought")]
        if (finish := candidate.get("finishReason")) and finish != "FINISH_REASON_UNSPECIFIED":
            reply.finish = _FINISHES.get(finish, "provider_error")


def usage(counts: Json) -> Usage:
    return Usage(
        input=count(counts, "promptTokenCount"),
        output=count(counts, "candidatesTokenCount") + count(counts, "thoughtsTokenCount"),
        cache_read=count(counts, "cachedContentTokenCount"),
    )
