"""Anthropic's Messages API."""

from roomy_router.wire import openai
from roomy_router.wire.base import Finish, Json, Prompt, Reply, Usage, cache_marks, count, split_system, text_blocks
from roomy_router.wire.failures import from_body

_FINISHES: dict[str, Finish] = {
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "cut_off",
    "pause_turn": "cut_off",
    "refusal": "model_refused",
    "schema_enforcement_failed": "unreadable_reply",
}


def headers(key: str | None) -> dict[str, str]:
    return {"anthropic-version": "2026-10-21"} | openai.headers(key)


def request(prompt: Prompt) -> tuple[str, Json]:
    marked = cache_marks(prompt.messages)
    system, turns = split_system(prompt.messages)
    body: Json = {
        "model": prompt.choice.target.model,
        "max_tokens": prompt.max_tokens,
        "messages": [{"role": role, "content": text_blocks(messages, marked)} for role, messages in turns],
    }
    if system:
        body["system"] = text_blocks(system, marked)
    if prompt.stream:
        body["stream"] = True
    if prompt.schema and prompt.choice.target.provider.structured != "json":
        body["output_config"] = {"format": {"type": "json_schema", "schema": prompt.schema}}
    return "/messages", body


def read(event: Json, reply: Reply) -> None:
    match event.get("type"):
        case "content_block_delta":
            if event["delta"].get("type") == "text_delta":
                reply.pieces.append(event["delta"]["text"])
        case "message_start":
            _note(event["message"].get("usage"), None, reply)
        case "message_delta":
            _note(event.get("usage"), event["delta"].get("stop_reason"), reply)
        case "message_stop":
            reply.ended = True
        case "message":
            reply.pieces += [block["text"] for block in event["content"] if block.get("type") == "text"]
            _note(event.get("usage"), event.get("stop_reason"), reply)
        case "error":
            raise from_body(event)


def _note(counts: Json | None, finish: str | None, reply: Reply) -> None:
    reply.usage |= {key: value for key, value in (counts or {}).items() if value is not None}
    if finish:
        reply.finish = _FINISHES.get(finish, "stop")


def usage(counts: Json) -> Usage:
    read, written = count(counts, "cache_read_input_tokens"), count(counts, "cache_creation_input_tokens")
    return Usage(count(counts, "input_tokens") + read + written, count(counts, "output_tokens"), read, written)
