"""One attempt at generating text: the request, the deadlines, and the reading of the reply."""

import asyncio
from dataclasses import dataclass

import orjson

from roomy_core.proto.router_pb2 import GenerateRequest, Result
from roomy_router.calls.attempt import Attempt
from roomy_router.calls.http import Http
from roomy_router.calls.outbox import Outbox
from roomy_router.calls.output import Output
from roomy_router.calls.prompts import fit, path_and_body
from roomy_router.calls.schemas import Schema
from roomy_router.calls.ticker import Ticker
from roomy_router.routes.providers import Provider
from roomy_router.wire import WIRES
from roomy_router.wire.failures import Failure
from roomy_router.wire.reader import Reader

_LINGER_SECONDS = 0.25
_CHARACTERS_IN_A_TOKEN = 4


class _Deadlines:
    """First-text, idle and total deadlines on one timer. Only text moves it: keep-alives and reasoning do not."""

    def __init__(self, provider: Provider, streamed: bool) -> None:
        self._now = asyncio.get_running_loop().time
        self._idle = provider.idle_seconds
        self._total = self._now() + provider.total_seconds
        self._next_move = 0.0
        first = provider.first_text_seconds + (0 if streamed else self._idle)
        self.timeout = asyncio.timeout_at(min(self._now() + first, self._total))

    def saw_text(self) -> None:
        # Moving a timer is costly, so it is set a tenth too late and left alone for that long.
        if (now := self._now()) >= self._next_move:
            self._next_move = now + self._idle / 10
            self.timeout.reschedule(min(self._next_move + self._idle, self._total))

    def linger(self) -> None:
        """The reply is complete. Reading to the end of the response keeps the connection, but is worth little time."""
        self.timeout.reschedule(min(self._now() + _LINGER_SECONDS, self.timeout.when() or self._total))


@dataclass
class Generation:
    request: GenerateRequest
    schema: Schema | None
    outbox: Outbox
    http: Http
    ticker: Ticker

    async def __call__(self, attempt: Attempt) -> tuple[str, Result]:
        """The visible text that is still to be sent, and the result."""
        target = attempt.choice.target
        prompt = fit(self.request, self.schema, attempt.choice)
        path, body = path_and_body(prompt)
        reader, output = Reader(WIRES[target.provider.kind]), Output(self.request, self.schema)
        deadlines = _Deadlines(target.provider, prompt.stream)
        if target.provider.small_model:
            self.outbox.note_waiting("reading")
        unsent = ""
        try:
            async with deadlines.timeout, self.http.open(target.provider, path, content=orjson.dumps(body)) as reply:
                while True:
                    chunk = await reply.read()
                    text = reader.feed(chunk)
                    if text and not text.isspace():
                        deadlines.saw_text()
                        if attempt.first_text_ms is None:
                            attempt.first_text_ms = attempt.elapsed_ms()
                    unsent += output.add(text)
                    if not chunk:
                        break
                    if reader.reply.ended:
                        deadlines.linger()
                        continue
                    # Text that is already known to end badly stays back, so that the fallback may still answer.
                    if unsent and reader.reply.finish in (None, "stop"):
                        await self.outbox.send(unsent)
                        unsent = ""
                    if not output.urgent and not reader.reply.finish:
                        await reply.rest(self.ticker)
        except TimeoutError:
            if not reader.reply.ended:
                raise Failure("provider_timeout") from None
        finally:
            self._count(attempt, reader)
        reader.check_ending()
        text, rest = output.finish()
        unsent += rest
        if unsent and not self.outbox.has_shown:
            # The last frame waits for the call's record, and the first text must not.
            await self.outbox.send(unsent)
            unsent = ""
        return unsent, Result(
            text=text,
            provider=target.provider.name,
            model=target.model,
            input_tokens=attempt.usage.input,
            output_tokens=attempt.usage.output,
        )

    def _count(self, attempt: Attempt, reader: Reader) -> None:
        usage = attempt.usage = reader.usage()
        # A reply that was left or cut off is billed all the same, though its counts come only at its end.
        if reader.characters and not (reader.reply.finish and usage.output):
            attempt.estimated = True
            usage.input = usage.input or sum(len(m.text) for m in self.request.messages) // _CHARACTERS_IN_A_TOKEN + 1
            usage.output = max(usage.output, reader.characters // _CHARACTERS_IN_A_TOKEN + 1)
