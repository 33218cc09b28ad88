"""Errors with a stable code. Each edge (HTTP, gRPC, a run's row) maps the class and passes the code on.

A detail is shown to users and may be logged, so it never holds an author's text or a key.
"""


class RoomyError(Exception):
    def __init__(self, code: str, detail: str, **extra: object) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.extra = extra


class Invalid(RoomyError):
    """The request can never succeed as it stands."""


class TooLarge(RoomyError):
    """The input is past a stated limit."""


class Unauthenticated(RoomyError):
    """The caller's credential is absent, wrong or revoked."""


class Forbidden(RoomyError):
    """The caller lacks the role."""


class NotFound(RoomyError):
    """No such thing in the caller's workspace."""

    @classmethod
    def of(cls, noun: str) -> "NotFound":
        return cls(f"{noun}_not_found", f"This {noun.replace('_', ' ')} does not exist, or it has been deleted.")


class Conflict(RoomyError):
    """The request does not fit the present state."""


class OutOfCredits(RoomyError):
    """The balance does not cover the price."""


class Throttled(RoomyError):
    """A workspace's limit was reached; `retry_after` in the extras gives seconds."""


class Unavailable(RoomyError):
    """A part of Roomy is down or full. The same request may succeed later."""


class CallFailed(RoomyError):
    """The router has tried every target and has no usable result."""
