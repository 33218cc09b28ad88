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
    _pause: float = 0

    def state(self, now: float) -> str:
        if now < max(self.open_until, self.quiet_until):
            return "open"
        return "half_open" if self._pause else "closed"

    def admit(self, now: float, probe_seconds: float) -> bool:
        """After a pause, lets one call through to see whether the target is back."""
        state = self.state(now)
        if state == "half_open":
            self._pause = min(self._pause * 2, _LONGEST_PAUSE)
            self.open_until = now + probe_seconds
        return state != "open"

    def succeeded(self) -> None:
        self.failures, self.open_until, self._pause = 0, 0, 0

    def failed(self, failure: Failure, now: float) -> None:
        """A refusal or an oversized prompt says nothing about the provider's health."""
        if failure.code not in (*_OUTAGES, *_LASTING):
            return
        self.failures += 1
        self.last_error = failure.code
        if failure.retry_after:
            self.quiet_until = now + failure.retry_after
        elif self.failures >= _FAILURES_TO_OPEN or failure.code in _LASTING:
            self._pause = self._pause or _FIRST_PAUSE
            self.open_until = now + self._pause
