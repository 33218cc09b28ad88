import asyncio
import json

import pytest

from tests.support.author import eventually
from tests.support.provider import DIRECT_ANSWER, Reply
from tests.support.router import SUPERVISOR, SUPERVISOR_SCHEMA, routes_for

OPENING = '{"specialists": [], "direct_answer": "'


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ('{"specialists": ["law"], "direct_answer": "Yes."}', ""),
        ('{"direct_answer": "Yes.", "specialists": ["law"]}', ""),
        ('{"direct_answer": "Yes.", "specialists": []}', "Yes."),
        (OPENING + ' \\n"}', ""),
        (OPENING + 'One\nTwo \\ud83d and\\u0000 three"}', "One\nTwo  and three"),
        ("```json\n" + OPENING + 'Yes."}\n```', "Yes."),
        ("Here it is:\n```JSON\n" + OPENING + 'Yes."}\n```\nAnything else?', "Yes."),
        ('<think>Is {"specialists": ["law"]} right?</think>\n' + OPENING + 'Yes."}', "Yes."),
        ('{"why": "Simple.", "specialists": null, "direct_answer": "Yes.", "sure": true}', "Yes."),
        ('{"direct_answer": "Yes."}', "Yes."),
        ('{"specialists": ["law"]}', ""),
        ('{"specialists": []}', ""),
    ],
)
async def test_only_an_answer_that_stands_is_shown(router, primary, reply, shown):
    primary.script = lambda _: Reply(reply, chunk_size=5, delay=0.002)
    call = await router.ask(**SUPERVISOR)
    assert (call.shown, call.result.provider) == (shown, "lab")
    assert not shown or json.loads(call.result.text)["direct_answer"] == shown


async def test_only_a_choice_between_two_keys_may_leave_one_out(router, primary, spare):
    primary.script = spare.script = lambda _: {"specialists": []}
    assert (await router.ask(schema=SUPERVISOR_SCHEMA, show=False)).code == "unreadable_reply"


@pytest.mark.parametrize(
    ("reply", "shown"), [(" <think>Hmm.</think>\n\nYes.", "Yes."), ("<<Vieni>> <think>", "<<Vieni>> <think>")]
)
async def test_reasoning_left_in_the_text_is_not_shown(router, primary, reply, shown):
    primary.script = lambda _: Reply(reply, chunk_size=1, delay=0.001)
    call = await router.ask()
    assert call.shown == call.result.text == shown


async def test_a_hang_after_the_opening_brace_meets_the_first_text_deadline(start, primary, spare):
    lab = (primary, {"first_text_seconds": 0.3, "idle_seconds": 600})
    router = await start(routes_for("lab/one", "spare/two", lab=lab, spare=spare))
    primary.script = lambda _: Reply(OPENING + 'Never"}', hold_at=len(OPENING))
    assert (await router.ask(**SUPERVISOR)).shown == DIRECT_ANSWER


async def test_an_opening_brace_is_not_text(router, primary):
    primary.script = lambda _: Reply(OPENING + 'Never"}', cut_at=len(OPENING), delay=0.002)
    call = await router.ask(**SUPERVISOR)
    assert (call.shown, call.result.provider) == (DIRECT_ANSWER, "spare")


@pytest.mark.parametrize(
    "reply",
    ["", "She is the keeper.", '{"error": "busy"}', '[{"specialists": []}, {}]', "[]", '{"a": ' * 5000],
    ids=len,
)
async def test_an_unreadable_reply_tries_the_fallback(router, primary, spare, reply):
    primary.script = lambda _: Reply(reply, chunk_size=9999)
    assert (await router.ask(**SUPERVISOR)).shown == DIRECT_ANSWER
    spare.script = lambda _: Reply(status=500)
    assert (await router.ask(**SUPERVISOR)).code == "unreadable_reply"


async def test_a_reply_that_breaks_its_schema_after_its_text_fails(router, primary, spare):
    gate = asyncio.Event()
    primary.script = lambda _: Reply(OPENING + 'Yes." oops', hold_at=len(OPENING) + 4, gate=gate)
    call = router.ask(**SUPERVISOR)
    await eventually(lambda: call.shown == "Yes.")
    gate.set()
    assert ((await call).code, spare.requests) == ("broken_reply", [])


async def test_a_hidden_call_falls_back_at_any_point(router, primary):
    primary.script = lambda _: Reply("Most of a summary", cut_at=15, delay=0.01)
    call = await router.ask(scope="structure", show=False)
    assert (call.shown, call.result.provider) == ("", "spare")
    assert "summary" not in call.result.text


async def test_a_provider_with_only_json_mode_is_told_the_schema(start, primary):
    router = await start(routes_for("deepseek/deepseek-flash", deepseek=primary))
    primary.script = lambda _: OPENING + 'Yes."}'
    assert (await router.ask(**SUPERVISOR)).shown == "Yes."
    (request,) = primary.requests
    assert request.body["response_format"] == {"type": "json_object"}
    assert "JSON" in request.last
    assert json.loads(request.last.rpartition("\n")[2]) == SUPERVISOR_SCHEMA


@pytest.mark.parametrize("provider", ["groq", "anthropic", "gemini"])
async def test_a_provider_that_cannot_stream_shows_the_answer_when_complete(start, primary, provider):
    router = await start(
        routes_for(f"{provider}/m", **{provider: (primary, {} if provider == "groq" else {"streams": "never"})})
    )
    primary.script = lambda _: OPENING + 'Yes."}'
    call = await router.ask(**SUPERVISOR)
    assert (call.shown, call.result.output_tokens) == ("Yes.", 12)
    assert "stream" not in primary.requests[0].body
    assert "stream" not in primary.requests[0].path


async def test_bounds_that_providers_refuse_are_still_checked(start, primary):
    router = await start(routes_for("anthropic/m", anthropic=primary))
    schema = {
        "type": "object",
        "properties": {"pattern": {"type": "array", "items": {"type": "integer"}, "maxItems": 1}},
    }
    primary.script = lambda _: {"pattern": [1, 2]}
    assert (await router.ask(schema=schema, show=False)).code == "unreadable_reply"
    assert primary.requests[0].schema == {
        "type": "object",
        "properties": {"pattern": {"type": "array", "items": {"type": "integer"}, "description": "(maxItems: 1)"}},
        "required": ["pattern"],
        "additionalProperties": False,
    }
