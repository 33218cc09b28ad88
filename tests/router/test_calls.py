import asyncio
import json

from tests.support.provider import DIRECT_ANSWER, PROSE, Reply
from tests.support.router import SUPERVISOR, until


async def test_text_arrives_before_the_provider_has_finished(router, primary):
    gate = asyncio.Event()
    primary.script = lambda _: Reply(PROSE, hold_at=10, gate=gate)
    call = router.ask()
    await until(lambda: call.shown == PROSE[:10])
    assert not primary.requests[0].finished
    gate.set()
    await call
    assert call.shown == call.result.text == PROSE
    assert [attempt.status for attempt in call.attempts] == ["running", "completed"]


async def test_fallback_is_silent_and_recorded(start, db, primary, spare):
    router = await start(primary.routes(spare), db)
    primary.script = lambda _: Reply(status=500)
    call = await router.ask(**SUPERVISOR)
    assert call.shown == json.loads(call.result.text)["direct_answer"] == DIRECT_ANSWER
    first, second = await router.records()
    assert (first.provider, first.status, first.error_code, first.fallback) == (
        "lab",
        "failed",
        "provider_error",
        False,
    )
    assert (second.provider, second.status, second.fallback) == ("spare", "completed", True)
    assert first.call_id == second.call_id
    assert (second.run_id, second.output_tokens) == (call.run_id, call.result.output_tokens)
    assert (await router.client.limits("chat")).input_tokens == 128000 - 4096
