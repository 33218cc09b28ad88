import asyncio

from roomy_router.routes.providers import Provider

_LINGER_SECONDS = 0.25
# A model may reason for minutes about a whole chapter.
_PATIENCE_OUTSIDE_CHAT = 4


class Deadlines:
    """First-text, idle and total deadlines on one timer. Only text moves it: keep-alives and reasoning do not."""

    def __init__(self, provider: Provider, scope: str, streamed: bool) -> None:
        self._now = asyncio.get_running_loop().time
        self._idle = provider.idle_seconds
        self._total = self._now() + provider.total_seconds
        self._next_move = 0.0
        patience = 1 if scope == "chat" else _PATIENCE_OUTSIDE_CHAT
        first = provider.first_text_seconds * patience + (0 if streamed else self._idle)
        self._before_first_word = min(first, self._idle)
        self._patience = 0.0
        self.timeout = asyncio.timeout_at(min(self._now() + first, self._total))

    def saw_text(self, *, awaited: bool) -> None:
        """While an author's first word is `awaited`, an opening `{` buys no more time than the first text had."""
        patience = self._before_first_word if awaited else self._idle
        # Moving a timer is costly, so it is set a tenth too late and left alone for that long.
        if (now := self._now()) >= self._next_move or patience != self._patience:
            self._patience, self._next_move = patience, now + patience / 10
            self.timeout.reschedule(min(self._next_move + patience, self._total))

    def linger(self) -> None:
        """The reply is complete. Reading to the end of the response keeps the connection, but is worth little time."""
        self.timeout.reschedule(min(self._now() + _LINGER_SECONDS, self.timeout.when() or self._total))
