"""Takes a call through its targets: slots, breakers, one retry, fallback, and a record of each attempt."""

import asyncio
import contextvars
import logging
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import TypeVar

from opentelemetry.context import Context
from opentelemetry.trace import Tracer

from roomy_core.errors import CallFailed
from roomy_core.ids import new_id
from roomy_core.tasks import finish
from roomy_router.calls import metrics
from roomy_router.calls.attempt import Attempt, Purpose
from roomy_router.calls.breaker import PASSING, Breaker, is_outage
from roomy_router.calls.outbox import Outbox
from roomy_router.calls.records import Records
from roomy_router.calls.slots import Slots
from roomy_router.calls.spans import traced
from roomy_router.routes.providers import Provider, Target
from roomy_router.routes.table import TRANSCRIPTION, Choice
from roomy_router.wire.failures import Failure

log = logging.getLogger(__name__)

T = TypeVar("T")
Failures = list[tuple[Target, Failure]]
Work = Callable[[Attempt], Awaitable[T]]

_LONGEST_RETRY_WAIT = 10
# Whole-book work runs into limits per minute. Failing at once would fail every chapter that is still to come.
_PATIENT_SCOPE, _LONGEST_PATIENT_WAIT, _MOST_PATIENT_FAILURES = "structure", 120, 6
_TEST = "breaker_test"


class Dispatcher:
    def __init__(self, tracer: Tracer, records: Records) -> None:
        self._tracer = tracer
        self._records = records
        self._breakers: dict[tuple[str, str, str], Breaker] = {}
        self._slots: dict[tuple[str, int], Slots] = {}
        self._tests: dict[str, asyncio.Task[None]] = {}

    def breaker(self, target: Target) -> Breaker:
        key = (target.provider.name, target.provider.base_url, target.model)
        if key not in self._breakers:
            breaker = self._breakers[key] = Breaker()
            gauge = metrics.BREAKER_OPEN.labels(target.provider.name, target.model)
            gauge.set_function(lambda: breaker.state(time.monotonic()) == "open")
        return self._breakers[key]

    def slots(self, provider: Provider) -> Slots:
        key = (provider.name, provider.slots)
        if key not in self._slots:
            slots = self._slots[key] = Slots(provider.slots)
            metrics.SLOTS_BUSY.labels(provider.name).set_function(lambda: slots.busy)
            metrics.SLOTS_WAITING.labels(provider.name).set_function(lambda: slots.waiting)
        return self._slots[key]

    async def call(
        self,
        purpose: Purpose,
        choices: Sequence[Choice],
        work: Work[T],
        test: Work[object],
        outbox: Outbox,
        parent: Context,
    ) -> T:
        """Raises `CallFailed` when no target is left, or when one fails after its text was shown.

        `test` is a short call with nobody's text, by which the router finds out alone when a target is back.
        """
        failures: Failures = []
        # An open breaker only sends a target to the back: with nothing else left, it is still the best chance.
        queue = [(choice, len(choices) == 1) for choice in choices]
        while queue:
            choice, last_resort = queue.pop(0)
            target = choice.target
            if any(failure.code == "context_overflow" and target.window <= t.window for t, failure in failures):
                continue
            try:
                async with self._turn(purpose, target, last_resort, outbox) as admitted:
                    if not admitted:
                        self._test_later(purpose, choice, test)
                        queue.append((choice, True))
                        continue
                    result = await self._attempt(purpose, choice, work, parent)
            except Failure as failure:
                if outbox.has_shown and failure.code == "unreadable_reply":
                    failure.code = "broken_reply"
                failures.append((target, failure))
                if len(choices) > 1:
                    self._test_later(purpose, choice, test)
                if outbox.has_shown or failure.code == "model_refused":
                    failures = failures[-1:]
                    break
                if not queue and _worth_repeating(purpose, failures):
                    await asyncio.sleep(random.uniform(0.1, 0.5))
                    queue.append((choice, True))
            else:
                metrics.CALLS.labels(purpose.scope, "fallback" if choice.fallback else "primary").inc()
                await self._records.saved()
                return result
        error = verdict(failures)
        metrics.CALLS.labels(purpose.scope, "refused" if error.code == "model_refused" else "failed").inc()
        await self._records.saved()
        raise error

    async def close(self) -> None:
        await finish(list(self._tests.values()))

    def _test_later(self, purpose: Purpose, choice: Choice, test: Work[object]) -> None:
        """Only a call asks for a test, so a target that is no longer in use is left alone."""
        key = str(choice.target)
        if self.breaker(choice.target).tripped and key not in self._tests:
            own = replace(purpose, run_id="", name=_TEST, role="router", call_id=new_id())
            # A fresh context keeps the test out of the caller's panel and trace.
            task = self._tests[key] = asyncio.create_task(self._test(own, choice, test), context=contextvars.Context())
            task.add_done_callback(lambda _: self._tests.pop(key))

    async def _test(self, purpose: Purpose, choice: Choice, test: Work[object]) -> None:
        breaker = self.breaker(choice.target)
        while (wait := max(breaker.open_until, breaker.quiet_until) - time.monotonic()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(wait)
        if not breaker.tripped:
            return
        try:
            async with self._turn(purpose, choice.target, True, Outbox.unread()):
                await self._attempt(purpose, replace(choice, fallback=False), test, Context())
        except Failure as failure:
            if is_outage(failure):
                return
        breaker.passed_test()

    @asynccontextmanager
    async def _turn(self, purpose: Purpose, target: Target, last_resort: bool, outbox: Outbox) -> AsyncIterator[bool]:
        """Holds a slot, and says whether the breaker lets the call through."""
        slots, breaker = self.slots(target.provider), self.breaker(target)
        if last_resort:
            await _respect_retry_after(purpose, breaker)
        elif breaker.state(time.monotonic()) != "closed":
            yield False
            return
        interactive = purpose.scope in ("chat", TRANSCRIPTION)
        await slots.acquire(purpose.workspace_id, interactive, lambda: outbox.note_waiting("slot"))
        try:
            # Asked again, because the calls ahead in the queue may have opened it.
            yield last_resort or breaker.state(time.monotonic()) == "closed"
        finally:
            slots.release(purpose.workspace_id, interactive)

    async def _attempt(self, purpose: Purpose, choice: Choice, work: Work[T], parent: Context) -> T:
        breaker = self.breaker(choice.target)
        attempt = Attempt(purpose, choice)
        with traced(self._tracer, parent, attempt):
            try:
                result = await work(attempt)
            except Failure as failure:
                attempt.end("refused" if failure.code == "model_refused" else "failed", failure.code)
                # An aggregator also says 404 when one workspace's vendors lack the model. Others can still use it.
                if not (failure.code == "unknown_model" and "only" in choice.upstreams):
                    breaker.failed(failure, time.monotonic())
                cause = failure.explain(choice.target.provider.name, choice.target.model)
                log.warning("%s failed (%s, call %s): %s", choice.target, failure.code, purpose.call_id, cause)
                raise
            else:
                attempt.end("completed")
                if purpose.name != _TEST:
                    breaker.succeeded()
                return result
            finally:
                if attempt.status == "running":
                    attempt.end("cancelled")
                self._records.add(attempt)


def _longest_wait(purpose: Purpose) -> float:
    return _LONGEST_PATIENT_WAIT if purpose.scope == _PATIENT_SCOPE else _LONGEST_RETRY_WAIT


async def _respect_retry_after(purpose: Purpose, breaker: Breaker) -> None:
    wait = breaker.quiet_until - time.monotonic()
    if wait > _longest_wait(purpose):
        raise Failure(breaker.last_error)
    if wait > 0:
        await asyncio.sleep(wait)


def _worth_repeating(purpose: Purpose, failures: Failures) -> bool:
    target, failure = failures[-1]
    if failure.retry_after:
        most = _MOST_PATIENT_FAILURES if purpose.scope == _PATIENT_SCOPE else 2
        return len(failures) < most and failure.retry_after <= _longest_wait(purpose)
    return len(failures) == 1 and failure.code in PASSING and target.provider.retries > 0


def verdict(failures: Failures) -> CallFailed:
    """One error that keeps every target's cause. A cause that the caller can work around leads."""
    codes = [failure.code for _, failure in failures]
    causes = dict.fromkeys(failure.explain(target.provider.name, target.model) for target, failure in failures)
    leading = next((code for code in ("unreadable_reply", "context_overflow") if code in codes), codes[0])
    return CallFailed(leading, " ".join(causes))
