"""Remembers that a target is down, so that authors do not each wait to find out."""

from dataclasses import dataclass

from roomy_router.wire.failures import Failure

PASSING = ("provider_unreachable", "provider_error", "stream_broken")
_OUTAGES = (*PASSING, "provider_timeout", "rate_limited", "empty_reply")
_LASTING = ("bad_key", "quota_exhausted", "unknown_model", "untrusted_certificate")
_FAILURES_TO_OPEN = 3
_FIRST_PAUSE, _LONGEST_PAUSE = 10.0, 120.0


@dataclass
class Breaker:
    """Times are `time.monotonic()`."""

    failures: int = 0
    last_error: str = ""
    open_until: float = 0
    quiet_until: float = 0
    """Until then the provider has asked, with `Retry-After`, not to be called."""
    tripped: bool = False
    """No author's call goes to it until a test call has come back."""
    _pause: float = 0

    def state(self, now: float) -> str:
        if now < max(self.open_until, self.quiet_until):
            return "open"
        return "half_open" if self.tripped else "closed"

    def succeeded(self) -> None:
        self.failures, self.open_until, self.tripped, self._pause = 0, 0, False, 0

    def passed_test(self) -> None:
        """A short test proves less than a real call, so one more failure opens it again, for longer."""
        self.open_until, self.tripped = 0, False

    def failed(self, failure: Failure, now: float) -> None:
        if not is_outage(failure):
            return
        self.failures += 1
        self.last_error = failure.code
        if failure.retry_after:
            self.quiet_until = now + failure.retry_after
        # Calls that were under way when it opened do not lengthen the pause.
        elif now >= self.open_until and (self._pause or self.failures >= _FAILURES_TO_OPEN or failure.code in _LASTING):
            self._pause = min(self._pause * 2, _LONGEST_PAUSE) or _FIRST_PAUSE
            self.open_until, self.tripped = now + self._pause, True


def is_outage(failure: Failure) -> bool:
    """A refusal or an oversized prompt says nothing about the provider's health."""
    return failure.code in (*_OUTAGES, *_LASTING)
