"""Streaming, fallback, deadlines and records, over real sockets."""

import asyncio
import json

import pytest

from roomy_core.llm import Message
from roomy_router.calls.spans import PanelProcessor
from tests.support.author import eventually
from tests.support.provider import DIRECT_ANSWER, PROSE, Reply, ScriptedProvider
from tests.support.provider.formats import event
from tests.support.router import SUPERVISOR, routes_for

KINDS = ["openai-compatible", "anthropic", "gemini"]


@pytest.fixture
def with_primary(start, primary, spare):
    async def with_primary(**settings):
        return await start(routes_for("lab/one", "spare/two", lab=(primary, settings), spare=spare))

    return with_primary


async def outcomes(router):
    return [(record.provider, record.status, record.error_code) for record in await router.records()]


@pytest.mark.parametrize("kind", KINDS)
async def test_text_arrives_before_the_provider_has_finished(with_primary, primary, kind):
    gate = asyncio.Event()
    primary.script = lambda _: Reply(f"\n {PROSE}", hold_at=12, gate=gate)
    call = (await with_primary(kind=kind)).ask()
    await eventually(lambda: call.shown == PROSE[:10])
    assert not primary.requests[0].finished
    gate.set()
    await call
    assert call.shown == call.result.text == PROSE
    began, ended = call.attempts
    assert (began.status, ended.status, ended.role, ended.model) == ("running", "completed", "editor", "one")
    assert ended.output_tokens == call.result.output_tokens > 0


async def test_text_after_the_first_is_sent_a_window_at_a_time(start, primary):
    primary.script = lambda _: Reply("word " * 40, chunk_size=1, delay=0.001)
    call = await (await start(primary.routes(), text_window_ms=300)).ask()
    assert call.shown == "word " * 40
    assert len(call.frames) <= 4 + call.attempts[-1].latency_ms / 200


async def test_fallback_is_silent_and_recorded(start, db, primary, spare):
    router = await start(primary.routes(spare), db)
    primary.script = lambda _: Reply(status=500)
    call = await router.ask(**SUPERVISOR)
    assert call.shown == json.loads(call.result.text)["direct_answer"] == DIRECT_ANSWER
    assert primary.requests[0].body == spare.requests[0].body
    assert await outcomes(router) == [("lab", "failed", "provider_error"), ("spare", "completed", None)]
    first, second = await router.records()
    assert (first.fallback, second.fallback, first.call_id) == (False, True, second.call_id)
    assert (second.run_id, second.output_tokens, second.cost_usd) == (call.run_id, call.result.output_tokens, None)


@pytest.mark.parametrize("kind", KINDS)
async def test_any_failure_before_the_first_text_falls_back(with_primary, primary, kind):
    cases = [
        (Reply(status=429), "rate_limited"),
        (Reply(PROSE, error_at=0), "provider_error"),
        (Reply("", finish="length"), "cut_off"),
        (Reply(f"  \n{PROSE}", cut_at=3), "stream_broken"),
        (Reply(" "), "empty_reply"),
        (Reply(status=401), "bad_key"),
    ]
    for three in (cases[:3], cases[3:]):
        router = await with_primary(kind=kind)
        for reply, code in three:
            primary.script = lambda _, reply=reply: reply
            call = await router.ask()
            assert (call.shown, call.result.provider) == (PROSE, "spare")
            assert (await outcomes(router))[-2] == ("lab", "failed", code)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("ending", "code"),
    [({"error_at": 9}, "provider_error"), ({"cut_at": 9}, "stream_broken"), ({"finish": "length"}, "cut_off")],
)
async def test_a_failure_after_the_first_text_never_joins_two_models(with_primary, primary, spare, kind, ending, code):
    router, gate = await with_primary(kind=kind), asyncio.Event()
    primary.script = lambda _: Reply("It begins", hold_at=9, gate=gate, **ending)
    call = router.ask()
    await eventually(lambda: call.shown == "It begins")
    gate.set()
    await call
    assert (call.code, call.result, call.shown, spare.requests) == (code, None, "It begins", [])
    assert await outcomes(router) == [("lab", "failed", code)]
    assert call.attempts[-1].error_code == code


@pytest.mark.parametrize("kind", KINDS)
async def test_a_refusal_is_reported_as_one(with_primary, primary, spare, kind):
    router = await with_primary(kind=kind)
    primary.script = lambda _: Reply(finish="content_filter")
    assert (await router.ask()).code == "model_refused"
    assert (await outcomes(router), spare.requests) == ([("lab", "refused", "model_refused")], [])


async def test_when_both_fail_the_error_names_both_causes(start, spare):
    async with ScriptedProvider() as gone:
        pass
    spare.script = lambda _: Reply(status=401)
    call = await (await start(gone.routes(spare))).ask()
    assert call.code == "provider_unreachable"
    assert '"lab" cannot be reached' in call.error.detail
    assert '"spare" did not accept the key' in call.error.detail


async def forever(first, then):
    yield first
    while True:
        yield then
        await asyncio.sleep(0.01)


WORD = event({"choices": [{"delta": {"content": "Word "}}]})
NO_WORD = b": ping\n\n" + event({"choices": [{"delta": {"role": "assistant", "content": " ", "reasoning": "Hmm"}}]})


async def test_keep_alives_and_reasoning_do_not_extend_the_first_text_deadline(with_primary, primary):
    router = await with_primary(first_text_seconds=0.2)
    primary.script = lambda _: Reply(raw=forever(NO_WORD, NO_WORD))
    assert (await router.ask()).result.provider == "spare"
    assert (await outcomes(router))[0] == ("lab", "failed", "provider_timeout")


@pytest.mark.parametrize(
    ("deadline", "then"), [("idle_seconds", NO_WORD), ("total_seconds", WORD)], ids=["idle", "total"]
)
async def test_a_reply_that_stalls_or_never_ends_is_closed(start, primary, deadline, then):
    router = await start(routes_for("lab/one", lab=(primary, {deadline: 0.3})))
    primary.script = lambda _: Reply(raw=forever(WORD, then))
    assert (await router.ask()).code == "provider_timeout"
    await eventually(lambda: all(request.closed.is_set() for request in primary.requests))


async def test_a_complete_reply_does_not_wait_for_its_connection_to_end(router, primary):
    primary.script = lambda _: Reply(raw=forever(WORD + b"data: [DONE]\n\n", b": ping\n\n"))
    assert (await router.ask()).result.text == "Word "


async def test_a_reply_that_has_finished_survives_a_dropped_connection(router, primary):
    primary.script = lambda _: Reply(raw=[WORD, event({"choices": [{"finish_reason": "stop"}]}), None])
    call = await router.ask()
    assert (call.shown, call.result.provider) == ("Word ", "lab")


async def test_cancelling_closes_the_provider_and_records_an_estimate(router, primary):
    primary.script = lambda _: Reply(PROSE, hold_at=40)
    call = router.ask("x" * 400)
    await eventually(lambda: call.shown == PROSE[:40])
    call.task.cancel()
    await primary.requests[0].closed.wait()
    (record,) = await eventually(router.records)
    assert (record.status, record.estimated, record.input_tokens, record.output_tokens) == ("cancelled", True, 101, 11)


async def test_errors_leak_neither_slots_nor_connections(start, primary):
    router = await start(routes_for("lab/one", lab=(primary, {"slots": 2})))
    primary.script = lambda _: Reply(status=429, raw=forever(b"x" * 70_000, b"x"))
    assert {call.code for call in await asyncio.gather(*(router.ask() for _ in range(8)))} == {"rate_limited"}
    assert len(primary.requests) == 8
    await eventually(lambda: all(request.closed.is_set() for request in primary.requests))
    primary.reset()
    assert (await router.ask()).shown == PROSE


async def test_overflow_falls_back_only_to_a_larger_window(with_primary, primary, spare):
    primary.script = lambda _: Reply("This model's maximum context length is 128000 tokens", status=400)
    assert (await (await with_primary()).ask()).code == "context_overflow"
    assert not spare.requests
    primary.reset()
    call = await (await with_primary(context_window=2048)).ask("word " * 4000)
    assert (call.result.provider, primary.requests) == ("spare", [])


async def test_an_open_breaker_skips_the_primary_until_nothing_else_is_left(router, primary, spare):
    primary.script = lambda _: Reply(status=503)
    for _ in range(5):
        assert (await router.ask()).shown == PROSE
    assert len(primary.requests) == 3
    assert [(b.target, b.state, b.last_error) for b in (await router.admin("GetRoutes")).breakers] == [
        ("lab/scripted", "open", "provider_error"),
        ("spare/scripted", "closed", ""),
    ]
    primary.reset()
    spare.script = lambda _: Reply(status=503)
    assert (await router.ask()).result.provider == "lab"
    assert (await router.admin("GetRoutes")).breakers[0].state == "closed"


async def test_retry_after_is_obeyed(router, start, primary):
    primary.script = lambda _: Reply(status=429, headers={"Retry-After": "300"})
    assert [(await router.ask()).result.provider for _ in range(2)] == ["spare", "spare"]
    alone = await start(primary.routes())
    assert [(await alone.ask()).code for _ in range(2)] == ["rate_limited", "rate_limited"]
    assert len(primary.requests) == 2

    replies = iter([Reply(status=429, headers={"Retry-After-Ms": "200"}), PROSE])
    primary.script = lambda _: next(replies)
    alone = await start(primary.routes())
    assert (await alone.ask()).shown == PROSE
    first, second = await alone.records()
    assert (second.started_at - first.started_at).total_seconds() >= 0.19


async def test_a_lone_hosted_provider_is_tried_twice_and_no_more(start, primary):
    router = await start(routes_for("anthropic/claude-sonnet-5-6", anthropic=primary))
    primary.script = lambda _: Reply(status=529)
    assert ((await router.ask()).code, len(primary.requests)) == ("provider_error", 2)


async def test_a_call_waits_for_a_slot_and_says_so(start, primary):
    router, gate = await start(routes_for("lab/one", lab=(primary, {"slots": 1}))), asyncio.Event()
    primary.script = lambda _: Reply(PROSE, hold_at=1, gate=gate)
    first = router.ask()
    await eventually(lambda: first.shown)
    waiting = []
    for scope in ("structure", "chat"):
        waiting.append(router.ask(scope, scope=scope))
        assert (await eventually(lambda: waiting[-1].waits))[0].reason == "slot"
    gate.set()
    await asyncio.gather(first, *waiting)
    assert ([request.last for request in primary.requests[1:]], primary.peak) == (["chat", "structure"], 1)


async def test_calls_that_queued_for_a_failing_primary_go_straight_to_the_fallback(with_primary, primary):
    router, gate = await with_primary(slots=1), asyncio.Event()
    primary.script = lambda _: Reply(hold_at=0, gate=gate, error_at=0)
    calls = [router.ask() for _ in range(8)]
    await eventually(lambda: sum(bool(call.waits) for call in calls) == 7)
    gate.set()
    assert {call.shown for call in await asyncio.gather(*calls)} == {PROSE}
    assert len(primary.requests) == 3


async def test_a_small_model_gets_a_small_budget_and_its_suffix(start, primary):
    settings = {"small_model": True, "context_window": 4096, "system_suffix": "/no_think"}
    router = await start(routes_for("lab/one", lab=(primary, settings)))
    limits = await router.client.limits("chat")
    assert (limits.small_model, limits.input_tokens, limits.output_tokens) == (True, 2048, 1024)
    messages = [Message(role="system", text="Be brief."), Message(role="user", text="Who?")]
    call = await router.ask(messages=messages, max_output_tokens=9999)
    assert [wait.reason for wait in call.waits] == ["reading"]
    assert primary.requests[0].messages == [("system", "Be brief.\n\n/no_think"), ("user", "Who?")]
    assert primary.requests[0].body["max_tokens"] == 1024


async def test_with_no_model_the_error_says_how_to_get_one(start):
    call = await (await start()).ask()
    assert call.code == "no_model_configured"
    assert "ANTHROPIC_API_KEY" in call.error.detail


@pytest.mark.parametrize("trouble", ["disabled", "broken", "unsampled"])
async def test_telemetry_never_changes_an_answer(start, primary, monkeypatch, trouble):
    if trouble == "broken":
        monkeypatch.setattr(PanelProcessor, "on_end", lambda *_: 1 / 0)
    else:
        monkeypatch.setenv(
            *("OTEL_SDK_DISABLED", "true") if trouble == "disabled" else ("OTEL_TRACES_SAMPLER", "always_off")
        )
    router = await start(primary.routes())
    call = await router.ask()
    assert (call.shown, len(await router.records())) == (PROSE, 1)
    assert bool(call.attempts) == (trouble == "unsampled")


async def test_answers_go_on_while_the_database_is_down_and_records_follow(router, outage):
    with outage(router.db):
        assert [(await router.ask()).shown for _ in range(2)] == [PROSE, PROSE]

    async def both_stored():
        return len(await router.records()) == 2

    await eventually(both_stored)


async def test_a_kept_connection_that_the_server_has_closed_costs_no_call(start, primary):
    router = await start(primary.routes())
    await router.ask()
    primary.script = lambda _: (len(primary.requests) == 2 and primary.hang_up()) or PROSE
    call = router.ask()
    await call
    assert (call.result.text, len(primary.requests)) == (PROSE, 3)
    assert await outcomes(router) == [("lab", "completed", None)] * 2
