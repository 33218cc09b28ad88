"""Slots and breakers, with no network and no clock."""

import asyncio

from roomy_router.calls.breaker import Breaker
from roomy_router.calls.slots import Slots
from roomy_router.wire.failures import Failure


async def queue(slots, *callers):
    """A caller is a workspace's letter, upper case for chat."""
    tasks = [asyncio.create_task(slots.acquire(name.lower(), name.isupper(), lambda: None)) for name in callers]
    await asyncio.sleep(0)
    return tasks


async def test_a_share_is_kept_for_chat():
    slots = Slots(4)
    assert [task.done() for task in await queue(slots, *"aaaaBC")] == [True, True, True, False, True, False]


async def test_a_busy_workspace_does_not_keep_others_waiting():
    slots = Slots(4)
    *_, more_of_a, first_of_b = await queue(slots, *"aaaab")
    slots.release("a", False)
    await asyncio.sleep(0)
    assert (more_of_a.done(), first_of_b.done()) == (False, True)


async def test_a_caller_who_leaves_takes_no_slot_along():
    slots = Slots(1)
    _, left_waiting, left_when_called, last = await queue(slots, *"ABCD")
    left_waiting.cancel()
    slots.release("a", True)
    left_when_called.cancel()
    await last
    assert (slots.busy, slots.waiting) == (1, 0)


def test_a_breaker_pauses_for_longer_each_time_until_a_real_call_succeeds():
    breaker, down = Breaker(), Failure("provider_timeout")
    for _ in range(3):
        assert breaker.state(0) == "closed"
        breaker.failed(down, 0)
    breaker.failed(down, 5)
    assert [breaker.state(now) for now in (9, 11)] == ["open", "half_open"]
    breaker.failed(down, 15)
    assert [breaker.state(now) for now in (34, 36)] == ["open", "half_open"]
    breaker.passed_test()
    assert breaker.state(36) == "closed"
    breaker.failed(down, 40)
    assert [breaker.state(now) for now in (79, 81)] == ["open", "half_open"]
    breaker.succeeded()
    breaker.failed(down, 82)
    assert breaker.state(82) == "closed"


def test_one_author_s_refused_or_oversized_requests_do_not_open_a_breaker():
    breaker = Breaker()
    for code in ("model_refused", "context_overflow", "request_rejected", "cut_off") * 3:
        breaker.failed(Failure(code), 0)
    assert breaker.state(0) == "closed"
