"""A call, fitted to one target."""

from hashlib import blake2b

import orjson

from roomy_core.proto.router_pb2 import GenerateRequest
from roomy_core.text import resource
from roomy_router.calls.schemas import Schema
from roomy_router.routes.sources import merged
from roomy_router.routes.table import Choice, output_cap
from roomy_router.wire import WIRES
from roomy_router.wire.base import Message, Prompt
from roomy_router.wire.failures import Failure


def fit(request: GenerateRequest, schema: Schema | None, choice: Choice) -> Prompt:
    target = choice.target
    provider = target.provider
    messages = [Message(m.role, text, m.cache) for m in request.messages if (text := m.text) and not text.isspace()]
    # Some servers drop the start of an oversized prompt in silence. Prose never has five characters to a token.
    if sum(message.ByteSize() for message in request.messages) // 5 > target.window:
        raise Failure("context_overflow")
    if schema and provider.structured == "json":
        # Last, so that the cached prefix stays the same for every schema.
        messages.append(Message(role="user", text=f"{resource(__package__, 'json_mode.txt')}\n{schema.text}"))
    if provider.system_suffix:
        opening = next((index for index, message in enumerate(messages) if message.role != "system"), len(messages))
        messages.insert(opening, Message(role="system", text=provider.system_suffix))
    cap = output_cap(request.scope, target)
    return Prompt(
        choice=choice,
        messages=messages,
        max_tokens=min(request.max_output_tokens or cap, cap) + provider.reasoning_tokens,
        stream=provider.streams == "always" or (provider.streams == "prose" and not schema),
        name=request.name,
        schema=(schema.whole if provider.structured == "schema" else schema.portable) if schema else None,
        cache_key=blake2b(request.workspace_id.encode(), digest_size=12).hexdigest(),
    )


def path_and_body(prompt: Prompt) -> tuple[str, bytes]:
    """The operator's extra fields go underneath, so that they cannot undo a workspace's limits."""
    target = prompt.choice.target
    path, body = WIRES[target.provider.kind].request(prompt)
    encoded = orjson.dumps(merged(merged(target.provider.body, target.settings.body), body))
    # orjson's bytes sit in a buffer up to nine times their size, which would be held for as long as the call.
    return path, bytes(memoryview(encoded))
