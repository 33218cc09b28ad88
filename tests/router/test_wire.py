"""Reading providers' bytes, with no network."""

import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomy_core.proto.router_pb2 import SHOW_FIELD, GenerateRequest
from roomy_router.calls.output import Output
from roomy_router.calls.prices import cost
from roomy_router.calls.schemas import Schema
from roomy_router.routes.providers import Target
from roomy_router.routes.sources import make_provider
from roomy_router.wire import WIRES
from roomy_router.wire.base import Usage
from roomy_router.wire.failures import Failure, from_response
from roomy_router.wire.reader import Reader
from tests.support.provider import Reply
from tests.support.provider.formats import Anthropic, Gemini, OpenAI, event
from tests.support.router import SUPERVISOR_SCHEMA

FORMATS = {"openai-compatible": OpenAI, "anthropic": Anthropic, "gemini": Gemini}
AWKWARD = st.text('ab è«»😀\u2028\u2029\u0085\r\n"\\{}:', min_size=1, max_size=12)
DAY = datetime(2027, 1, 2, 12, tzinfo=UTC)


def read(kind, *chunks):
    reader = Reader(WIRES[kind])
    text = "".join(reader.feed(chunk) for chunk in [*filter(None, chunks), b""])
    reader.check_ending()
    return text, reader.usage()


def failure(kind, *chunks):
    with pytest.raises(Failure) as raised:
        read(kind, *chunks)
    return raised.value.code


def split(data, cuts):
    return [data[start:end] for start, end in pairwise(sorted({0, len(data), *(cut % len(data) for cut in cuts)}))]


def delta(content, finish=None, **more):
    return event({"choices": [{"delta": {"content": content}, "finish_reason": finish}], **more})


@pytest.mark.parametrize("kind", FORMATS)
@given(
    pieces=st.lists(AWKWARD, min_size=1, max_size=4),
    cuts=st.lists(st.integers(0, 5000), max_size=30),
    newline=st.sampled_from([b"\n", b"\r\n", b"\r"]),
    prefix=st.sampled_from([b"data: ", b"data:"]),
    start=st.sampled_from([b"", b"\xef\xbb\xbf", b": keep-alive\n\n"]),
)
def test_every_split_of_the_bytes_gives_the_same_text(kind, pieces, cuts, newline, prefix, start):
    wire = FORMATS[kind](SimpleNamespace(body={}, prompt="four"), Reply("".join(pieces)))
    data = start + wire.opening() + b"".join(map(wire.piece, pieces)) + wire.ending()
    data = data.replace(b"\r\n", b"\n").replace(b"\n", newline).replace(b"data: ", prefix)
    expected = ("".join(pieces), Usage(wire.read, wire.written))
    assert read(kind, *split(data, cuts)) == expected
    assert read(kind, *split(data, range(len(data)))) == expected


@given(answer=AWKWARD, cuts=st.lists(st.integers(0, 200)), escaped=st.booleans())
def test_every_split_of_a_json_reply_shows_the_same_field(answer, cuts, escaped):
    request = GenerateRequest(show=SHOW_FIELD, field="direct_answer", unless="specialists")
    output = Output(request, Schema(json.dumps(SUPERVISOR_SCHEMA)))
    text = json.dumps({"specialists": [], "direct_answer": answer}, ensure_ascii=escaped)
    for piece in split(text, cuts):
        output.add(piece)
    assert output.take() == answer.lstrip()
    assert json.loads(output.finish())["direct_answer"] == answer
    assert not output.unsent


def test_an_event_may_be_large_span_lines_or_lack_its_blank_line():
    long = "è" * 100_000
    data = b'data: {"candidates": [{"finishReason": "STOP",\r\ndata: "content": {"parts": [{"text": "%s"}]}}]}'
    data %= long.encode()
    assert read("gemini", *split(data, [*range(0, len(data), 1001), data.index(b"\n")]))[0] == long


def test_a_surrogate_pair_split_between_events_is_joined_and_a_lone_half_dropped():
    events = [
        b'data: {"choices": [{"delta": {"content": "%s"}}]}\n\n' % s for s in (rb"a\ud83d", rb"\ude00\u0000\udc00b")
    ]
    assert read("openai-compatible", *events, b"data: [DONE]\n\n")[0] == "a😀b"


def test_reasoning_is_never_text():
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hmm"}]}, {"type": "text", "text": "Yes"}]
    hidden = event({"choices": [{"delta": {"content": None, "reasoning": "Hmm", "reasoning_content": "Hmm"}}]})
    assert read("openai-compatible", hidden, delta(parts), delta(".", "stop"))[0] == "Yes."
    thought = {"content": {"parts": [{"text": "Hmm", "thought": True}, {"text": "Yes"}]}, "finishReason": "STOP"}
    assert read("gemini", event({"candidates": [thought]}))[0] == "Yes"
    thinking = event({"type": "content_block_delta", "delta": {"type": "thinking_delta", "thinking": "Hmm"}})
    assert read("anthropic", thinking, event({"type": "novelty"}), event({"type": "message_stop"}))[0] == ""


@pytest.mark.parametrize(
    ("kind", "data", "code"),
    [
        ("openai-compatible", delta("Half an ans"), "stream_broken"),
        ("openai-compatible", b"<html>Welcome</html>", "stream_broken"),
        ("openai-compatible", b'data: {"choices": [{"del\n\n' + delta("", "stop"), "stream_broken"),
        ("openai-compatible", b"data: " + b"x" * (9 << 20), "provider_error"),
        ("openai-compatible", event({"choices": "odd"}), "provider_error"),
        ("openai-compatible", delta("", "insufficient_system_resource"), "provider_error"),
        ("openai-compatible", delta("", "length") + event({"error": {"code": 429}}), "rate_limited"),
        ("openai-compatible", event({"x_groq": {"error": "over capacity"}}), "provider_error"),
        ("openai-compatible", b'{"error": {"type": "exceed_context_size_error"}}', "context_overflow"),
        ("openai-compatible", event({"choices": [{"delta": {"refusal": "No"}}]}) + delta("", "stop"), "model_refused"),
        ("anthropic", event({"type": "error", "error": {"type": "overloaded_error"}}, "error"), "provider_error"),
        ("gemini", event({"promptFeedback": {"blockReason": "PROHIBITED_CONTENT"}}), "model_refused"),
        ("gemini", event({"candidates": [{"finishReason": "CONTINUATION"}]}), "cut_off"),
        ("gemini", json.dumps(Gemini.error(429, "Slow"), indent=2).encode(), "rate_limited"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_200_is_not_yet_a_success(kind, data, code):
    assert failure(kind, data) == code


@pytest.mark.parametrize(
    ("status", "body", "code"),
    [
        (422, '{"object": "error", "message": {"detail": [{"type": "extra_forbidden"}]}}', "request_rejected"),
        (502, "<html>Bad gateway</html>", "provider_error"),
        (529, "", "provider_error"),
        (429, '{"error": {"code": "credit_balance_exhausted"}}', "quota_exhausted"),
        (
            429,
            '{"error": {"type": "rate_limit_error", "details": {"error_code": "ramp_limit_exceeded"}}}',
            "rate_limited",
        ),
        (400, '{"error": {"message": "API key not valid"}}', "bad_key"),
        (400, '{"error": {"message": "prompt is too long: 250000 tokens"}}', "context_overflow"),
        (403, '{"error": {"metadata": {"error_type": "content_policy_violation"}}}', "model_refused"),
        (404, "", "unknown_model"),
    ],
)
def test_errors_are_classified_by_body_and_status(status, body, code):
    assert from_response(status, {}, body).code == code


def test_retry_after_in_each_of_its_forms():
    def wait(headers, body=""):
        return from_response(429, headers, body).retry_after

    assert wait({"retry-after": "7"}) == 7
    assert wait({"retry-after": "7", "retry-after-ms": "250"}) == 0.25
    assert wait({}, '{"retryDelay": "12s"}') == 12
    assert 100 < wait({"retry-after": format_datetime(datetime.now(UTC) + timedelta(minutes=5), usegmt=True)}) <= 300
    assert wait({"retry-after": "soon"}) is None


def test_usage_snapshots_replace_each_other():
    first, last = {"prompt_tokens": 15, "completion_tokens": 1}, {"prompt_tokens": 13, "completion_tokens": 9}
    last["prompt_tokens_details"] = {"cached_tokens": 8}
    usage_only = event({"choices": [], "usage": last})
    assert read("openai-compatible", delta("a", "stop", usage=first), usage_only)[1] == Usage(13, 9, 8)
    assert read("openai-compatible", delta("a", "stop", x_groq={"usage": first}))[1] == Usage(15, 1)

    counts = {"input_tokens": 3, "cache_read_input_tokens": 100, "cache_creation_input_tokens": 20, "output_tokens": 1}
    start = event({"type": "message_start", "message": {"usage": counts}})
    counts |= {"output_tokens": 50, "input_tokens": None}
    end = event({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": counts})
    assert read("anthropic", start, end)[1] == Usage(123, 50, 100, 20)

    counts = {"promptTokenCount": 10, "candidatesTokenCount": 5, "thoughtsTokenCount": 40}
    assert read("gemini", event({"candidates": [{"finishReason": "STOP"}], "usageMetadata": counts}))[1] == Usage(
        10, 45
    )


def test_a_plain_reply_has_the_same_usage_as_a_streamed_one():
    usage = {"prompt_tokens": 900, "completion_tokens": 9, "prompt_tokens_details": {"cached_tokens": 800}}
    plain = {"choices": [{"message": {"content": "Yes"}, "finish_reason": "stop"}], "usage": usage}
    streamed = read("openai-compatible", delta("Yes", "stop", usage=usage))
    assert read("openai-compatible", b"\n\n" + json.dumps(plain, indent=1).encode()) == streamed


def test_each_token_is_priced_once():
    price = {"input": 3, "cache_write": 3.75, "output": 15}
    provider = make_provider("anthropic", {"models": {"own": {"price": price}}}, {})
    usage = Usage(input=12_307, output=550, cache_write=12_304)
    assert cost(Target(provider, "own"), usage, DAY) == pytest.approx(0.054399)
    listed = (3 * 2 + 12_304 * 2.5 + 550 * 10) / 1e6
    assert cost(Target(provider, "claude-sonnet-5-6"), usage, DAY) == pytest.approx(listed)
    assert cost(Target(provider, "not-a-model"), usage, DAY) is None
    assert cost(Target(provider, "own"), Usage(5, 5, billed_usd=0.25), DAY) == 0.25


@pytest.mark.parametrize("name", ["anthropic", "openai", "gemini", "mistral", "deepseek", "groq"])
def test_every_suggested_model_has_a_price(name):
    provider = make_provider(name, {}, {})
    assert all(cost(Target(provider, model), Usage(1000, 10), DAY) > 0 for model in provider.suggested.values())
