"""The providers' own clients check the scripted provider, and the requests that Roomy sends to it."""

import json

import pytest

from roomy_core.llm import Message
from tests.support.provider import Reply
from tests.support.router import KEY, SUPERVISOR, SUPERVISOR_SCHEMA, routes_for

ANSWER = json.dumps({"specialists": [], "direct_answer": "È «lei» 😀"}, ensure_ascii=False)
TURNS = [("user", "Who is she?"), ("assistant", "The keeper."), ("user", "And he?")]
MESSAGES = [Message(role="system", text="The novel.", cache=True), *(Message(role=r, text=t) for r, t in TURNS)]


async def with_openai(url, sent):
    import openai

    wanted = {"name": "chat_supervisor", "schema": SUPERVISOR_SCHEMA, "strict": True}
    client = openai.AsyncOpenAI(base_url=url, api_key=KEY, max_retries=0)
    async with (
        client,
        client.chat.completions.stream(
            model="m",
            messages=[{"role": role, "content": text} for role, text in [("system", "The novel."), *TURNS]],
            max_completion_tokens=8100,
            stream_options={"include_usage": True},
            response_format={"type": "json_schema", "json_schema": wanted},
            prompt_cache_key=sent["prompt_cache_key"],
            store=False,
        ) as stream,
    ):
        reply = await stream.get_final_completion()
    return reply.choices[0].message.content, reply.usage.prompt_tokens, reply.usage.completion_tokens


async def with_anthropic(url, _):
    import anthropic

    client = anthropic.AsyncAnthropic(base_url=url.removesuffix("/v1"), api_key=KEY, max_retries=0)
    async with (
        client,
        client.messages.stream(
            model="m",
            max_tokens=8100,
            system=[{"type": "text", "text": "The novel.", "cache_control": {"type": "ephemeral"}}],
            messages=[{"role": role, "content": [{"type": "text", "text": text}]} for role, text in TURNS],
            output_config={"format": {"type": "json_schema", "schema": SUPERVISOR_SCHEMA}},
        ) as stream,
    ):
        reply = await stream.get_final_message()
    return reply.content[0].text, reply.usage.input_tokens, reply.usage.output_tokens


async def with_gemini(url, _):
    from google import genai

    async with genai.Client(api_key=KEY, http_options={"base_url": url.removesuffix("/v1")}).aio as client:
        stream = await client.models.generate_content_stream(
            model="m",
            contents=[{"role": role.replace("assistant", "model"), "parts": [{"text": text}]} for role, text in TURNS],
            config={
                "system_instruction": "The novel.",
                "max_output_tokens": 8100,
                "response_mime_type": "application/json",
                "response_json_schema": SUPERVISOR_SCHEMA,
            },
        )
        chunks = [chunk async for chunk in stream]
    usage = chunks[-1].usage_metadata
    return "".join(chunk.text or "" for chunk in chunks), usage.prompt_token_count, usage.candidates_token_count


@pytest.mark.parametrize(
    ("name", "official", "rate_limit"),
    [
        ("openai", with_openai, "RateLimitError"),
        ("anthropic", with_anthropic, "RateLimitError"),
        ("gemini", with_gemini, "ClientError"),
    ],
)
async def test_roomy_and_the_official_client_agree(start, primary, name, official, rate_limit):
    router = await start(routes_for(f"{name}/m", **{name: primary}))
    primary.script = lambda _: ANSWER
    result = (await router.ask(messages=MESSAGES, max_output_tokens=100, **SUPERVISOR)).result
    ours = primary.requests[0]
    assert await official(primary.url, ours.body) == (result.text, result.input_tokens, result.output_tokens)
    theirs = primary.requests[1]
    assert (ours.path, ours.body) == (theirs.path, theirs.body)
    assert list(ours.schema["properties"]) == ["specialists", "direct_answer"]
    for header in ("authorization", "x-api-key", "x-goog-api-key", "anthropic-version", "content-type"):
        assert ours.headers.get(header) == theirs.headers.get(header)

    primary.script = lambda _: Reply("Slow down", status=429)
    with pytest.raises(Exception, match="Slow down") as raised:
        await official(primary.url, ours.body)
    assert type(raised.value).__name__ == rate_limit
    primary.script = lambda _: Reply(ANSWER, error_at=20)
    with pytest.raises(Exception, match="Overloaded") as raised:
        await official(primary.url, ours.body)
    assert "APIError" in [kind.__name__ for kind in type(raised.value).__mro__]


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("mistral", {"max_tokens", "prompt_cache_key"}),
        ("groq", {"max_completion_tokens"}),
        ("deepseek", {"max_tokens", "stream_options", "thinking"}),
        ("openrouter", {"max_completion_tokens", "provider", "plugins"}),
        ("lab", {"max_tokens", "stream_options"}),
    ],
)
async def test_each_provider_gets_only_the_fields_that_it_knows(start, primary, name, fields):
    await (await start(routes_for(f"{name}/m", **{name: primary}))).ask(messages=MESSAGES)
    (request,) = primary.requests
    assert set(request.body) == {"model", "messages", "stream"} | fields
    assert request.messages == [("system", "The novel."), *TURNS]
    assert ("cache_control" in json.dumps(request.body)) == (name == "openrouter")


async def test_no_more_than_four_cache_marks_are_sent(start, primary):
    messages = [Message(role="user", text=str(number), cache=True) for number in range(6)]
    await (await start(routes_for("anthropic/m", anthropic=primary))).ask(messages=messages)
    (turn,) = primary.requests[0].body["messages"]
    assert [block["text"] for block in turn["content"] if "cache_control" in block] == ["0", "3", "4", "5"]
