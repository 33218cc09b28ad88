"""One reply's bytes to clean text, usage and a verdict."""

from roomy_core.text import UNSTORABLE, clean
from roomy_router.wire.base import Json, Reply, Usage, Wire
from roomy_router.wire.events import DONE, Events
from roomy_router.wire.failures import Failure

_LONGEST_TEXT = 2_000_000


class Reader:
    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._events = Events()
        self._half = ""
        self.reply = Reply()
        self.characters = 0

    def feed(self, chunk: bytes) -> str:
        """The text that `chunk` adds. An empty chunk is the end of the stream."""
        try:
            for event in self._events.feed(chunk) if chunk else self._events.close():
                if event is DONE:
                    self.reply.ended = True
                else:
                    self._wire.read(event, self.reply)
            text = self._half + "".join(self.reply.pieces)
        except (AttributeError, LookupError, TypeError):
            raise Failure("provider_error") from None
        self.reply.pieces.clear()
        self._half = ""
        if UNSTORABLE.search(text):
            text = self._mend(text)
        self.characters += len(text)
        if self.characters > _LONGEST_TEXT:
            raise Failure("cut_off")
        return text

    def _mend(self, text: str) -> str:
        """Join surrogate pairs that were split between events."""
        if "\ud800" <= text[-1] <= "\udbff":
            text, self._half = text[:-1], text[-1]
        return clean(text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass"))

    @property
    def has_ending(self) -> bool:
        """If so, what becomes of the connection no longer matters."""
        return bool(self.reply.finish or self.reply.ended)

    def check_ending(self) -> None:
        if self.reply.finish not in (None, "stop"):
            raise Failure(self.reply.finish or "")
        if not self.has_ending:
            raise Failure("stream_broken")

    def usage(self) -> Usage:
        counts: Json = self.reply.usage if isinstance(self.reply.usage, dict) else {}
        usage = self._wire.usage(counts)
        usage.cache_read = min(usage.cache_read, usage.input)
        usage.cache_write = min(usage.cache_write, usage.input - usage.cache_read)
        return usage
