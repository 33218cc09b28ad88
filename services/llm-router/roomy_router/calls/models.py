"""All that the router asks of models."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

import orjson
from opentelemetry.context import Context

from roomy_core.errors import CallFailed
from roomy_core.proto.router_admin_pb2 import TranscribeRequest
from roomy_core.proto.router_pb2 import GenerateRequest, Result
from roomy_router.calls import samples
from roomy_router.calls.attempt import Attempt, Purpose
from roomy_router.calls.dispatch import Dispatcher
from roomy_router.calls.generation import Generation
from roomy_router.calls.http import Http
from roomy_router.calls.outbox import Outbox
from roomy_router.calls.schemas import schema_of
from roomy_router.calls.ticker import Ticker
from roomy_router.calls.transcription import Transcription
from roomy_router.routes.built_in import TRIAL, running_at
from roomy_router.routes.providers import Provider
from roomy_router.routes.table import TRANSCRIPTION, Choice
from roomy_router.trial import TrialModel
from roomy_router.wire.failures import Failure

_LISTING_SECONDS = 15
_LARGEST_LISTING = 16 << 20


@dataclass
class Models:
    dispatcher: Dispatcher
    http: Http
    ticker: Ticker
    trial: TrialModel

    async def generate(
        self, request: GenerateRequest, choices: Sequence[Choice], outbox: Outbox, parent: Context
    ) -> tuple[str, Result]:
        """The visible text that is still to be sent, and the result."""
        schema = schema_of(request.schema_json) if request.schema_json else None
        if choices[0].target.provider is TRIAL:
            choices = [replace(choices[0], target=running_at(*await self.trial.ready(outbox.note_waiting)))]
        work = Generation(request, schema, outbox, self.http, self.ticker)

        async def test(attempt: Attempt) -> object:
            sample = samples.question(request.workspace_id, request.scope)
            return await Generation(sample, None, Outbox.unread(), self.http, self.ticker)(attempt)

        return await self.dispatcher.call(Purpose.of(request), choices, work, test, outbox, parent)

    async def transcribe(self, request: TranscribeRequest, choices: Sequence[Choice], parent: Context) -> Result:
        purpose = Purpose(request.workspace_id, "", TRANSCRIPTION, "dictation", "transcriber")
        work, test = (Transcription(each, self.http) for each in (request, samples.recording(request.workspace_id)))
        return await self.dispatcher.call(purpose, choices, work, test, Outbox.unread(), parent)

    async def listed(self, provider: Provider) -> list[str]:
        try:
            async with asyncio.timeout(_LISTING_SECONDS), self.http.open(provider, "/models") as body:
                reply = orjson.loads(await body.whole(_LARGEST_LISTING))
            models = reply.get("data") or reply.get("models") or ()
            return sorted((model.get("id") or model["name"]).removeprefix("models/") for model in models)
        except (Failure, TimeoutError, ValueError, LookupError, AttributeError, TypeError) as error:
            failure = error if isinstance(error, Failure) else Failure("provider_error")
            if isinstance(error, TimeoutError) or failure.code == "unknown_model":
                failure.code = "provider_unreachable"
            raise CallFailed(failure.code, failure.explain(provider.name, "")) from None
