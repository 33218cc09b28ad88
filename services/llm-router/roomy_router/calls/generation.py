"""One attempt at generating text: the request, and the reading of the reply."""

from dataclasses import dataclass

from roomy_core.proto.router_pb2 import GenerateRequest, Result
from roomy_router.calls.attempt import Attempt
from roomy_router.calls.deadlines import Deadlines
from roomy_router.calls.http import Body, Http
from roomy_router.calls.outbox import Outbox
from roomy_router.calls.output import Output
from roomy_router.calls.prompts import fit, path_and_body
from roomy_router.calls.schemas import Schema
from roomy_router.calls.ticker import Ticker
from roomy_router.wire import WIRES
from roomy_router.wire.failures import Failure
from roomy_router.wire.reader import Reader

_CHARACTERS_IN_A_TOKEN = 4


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
        path, sent = path_and_body(prompt)
        reader, output = Reader(WIRES[target.provider.kind]), Output(self.request, self.schema)
        deadlines = Deadlines(target.provider, self.request.scope, prompt.stream)
        del prompt  # Its decoded text would be held for as long as the reply streams.
        if target.provider.small_model:
            self.outbox.note_waiting("reading")
        try:
            async with deadlines.timeout, self.http.open(target.provider, path, content=sent) as body:
                await self._relay(attempt, body, reader, output, deadlines)
        except TimeoutError:
            if not reader.has_ending:
                raise Failure("provider_timeout") from None
        except Failure as failure:
            if not (reader.has_ending and failure.code == "stream_broken"):
                raise
        finally:
            self._count(attempt, reader)
        reader.check_ending()
        text = output.finish()
        if output.unsent and not self.outbox.has_shown:
            # The last frame waits for the call's record, and the first text must not.
            await self.outbox.send(output.take())
        return output.take(), Result(
            text=text,
            provider=target.provider.name,
            model=target.model,
            input_tokens=attempt.usage.input,
            output_tokens=attempt.usage.output,
        )

    async def _relay(self, attempt: Attempt, body: Body, reader: Reader, output: Output, deadlines: Deadlines) -> None:
        while True:
            chunk = await body.read()
            text = reader.feed(chunk)
            output.add(text)
            if text and not text.isspace():
                deadlines.saw_text(awaited=output.urgent)
                if attempt.first_text_ms is None:
                    attempt.first_text_ms = attempt.elapsed_ms()
            if not chunk:
                return
            if reader.reply.ended:
                deadlines.linger()
            # Once the end is in sight the text waits for the verdict, so that the fallback may still answer.
            elif not reader.reply.finish:
                if not output.urgent:
                    body.rest(self.ticker)
                if output.unsent:
                    await self.outbox.send(output.take())

    def _count(self, attempt: Attempt, reader: Reader) -> None:
        usage = attempt.usage = reader.usage()
        # A reply that was left or cut off is billed all the same, though its counts come only at its end.
        if reader.characters and not (reader.reply.finish and usage.output):
            attempt.estimated = True
            usage.input = usage.input or sum(len(m.text) for m in self.request.messages) // _CHARACTERS_IN_A_TOKEN + 1
            usage.output = max(usage.output, reader.characters // _CHARACTERS_IN_A_TOKEN + 1)
