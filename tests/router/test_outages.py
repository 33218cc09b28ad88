"""What one failure may cost an author, and other authors."""

import asyncio

from roomy_router.calls import breaker, dispatch
from roomy_router.calls.output import Output
from tests.support.author import eventually
from tests.support.provider import PROSE, Reply
from tests.support.router import routes_for


async def test_no_author_waits_to_find_out_whether_the_primary_is_back(router, primary, monkeypatch):
    monkeypatch.setattr(breaker, "_FIRST_PAUSE", 0.01)
    back = asyncio.Event()
    primary.script = lambda request: (
        Reply(status=503) if "Vittoria" in request.prompt else Reply(PROSE, hold_at=0, gate=back)
    )
    calls = [await router.ask("Chi è Vittoria?") for _ in range(3)]
    await eventually(lambda: len(primary.requests) == 4)
    calls += [await router.ask("Chi è Vittoria?") for _ in range(3)]
    assert {call.result.provider for call in calls} == {"spare"}
    assert {attempt.name for call in calls for attempt in call.attempts} == {"chat_synthesis"}
    assert ["Vittoria" in request.prompt for request in primary.requests] == [True, True, True, False]

    async def tests():
        return [(each.run_id, each.status) for each in await router.records() if each.name == "breaker_test"]

    back.set()
    assert await eventually(tests) == [(None, "completed")]
    assert (await router.ask()).result.provider == "lab"


async def test_an_overflow_at_the_fallback_is_reported_so_that_the_caller_can_shrink(router, primary, spare):
    primary.script = lambda _: Reply(status=503)
    spare.script = lambda _: Reply("This model's maximum context length is 8000 tokens", status=400)
    assert (await router.ask()).code == "context_overflow"


async def test_one_workspace_s_choice_of_vendors_does_not_shut_an_aggregator_for_the_rest(start, primary, spare):
    router = await start(routes_for("openrouter/a/b", "spare/two", openrouter=primary, spare=spare))
    primary.script = lambda request: Reply(status=404) if "only" in request.body["provider"] else PROSE
    assert (await router.ask(allowed=["openrouter", "mistral", "spare"])).result.provider == "spare"
    assert (await router.ask()).result.provider == "openrouter"


async def test_a_fault_in_the_router_does_not_repeat_a_paid_call(router, primary, monkeypatch):
    monkeypatch.setattr(Output, "finish", lambda _: 1 / 0)
    assert ((await router.ask()).code, len(primary.requests)) == ("internal_error", 1)


async def test_whole_book_work_waits_out_a_rate_limit_that_chat_would_not(start, primary, monkeypatch):
    monkeypatch.setattr(dispatch, "_LONGEST_RETRY_WAIT", 0.01)
    router = await start(primary.routes())
    replies = iter([*[Reply(status=429, headers={"Retry-After-Ms": "50"})] * 3, PROSE])
    primary.script = lambda _: next(replies)
    assert (await router.ask()).code == "rate_limited"
    assert (await router.ask(scope="structure")).shown == PROSE
