"""The `Router` service, which the orchestrator and the workers call."""

import logging

from roomy_core import rpc
from roomy_core.errors import Invalid, RoomyError
from roomy_core.proto.router_pb2 import SHOW_FIELD, DescribeRequest, GenerateRequest, Limits
from roomy_core.proto.router_pb2_grpc import RouterServicer
from roomy_core.telemetry import context_of
from roomy_router.calls import spans
from roomy_router.calls.models import Models
from roomy_router.calls.outbox import Outbox
from roomy_router.routes.live import LiveRoutes
from roomy_router.routes.table import OUTPUT_CAPS, limits

log = logging.getLogger(__name__)


class Router(RouterServicer):
    def __init__(self, live: LiveRoutes, models: Models) -> None:
        self._live = live
        self._models = models

    async def Generate(self, request: GenerateRequest, context: rpc.Context) -> None:  # type: ignore[override]
        outbox = Outbox(context.write, self._models.ticker.seconds)
        spans.panel.set(outbox.note_attempt)
        async with rpc.answering(context):
            try:
                _check(request)
                choices = self._live.routes.choices(request.scope, request.allowed)
                parent = context_of(rpc.caller_trace(context))
                await outbox.send(*await self._models.generate(request, choices, outbox, parent))
            except Exception as error:
                # The panel still needs the ends of the attempts.
                await outbox.send()
                if isinstance(error, RoomyError) or context.done():
                    raise
                # An error with no code would pass for a lost router, and the caller would pay for the call again.
                log.exception("a %s call failed", request.name)
                raise RoomyError("internal_error", "Roomy's router hit an unexpected error.") from None
            finally:
                outbox.close()

    async def Describe(self, request: DescribeRequest, context: rpc.Context) -> Limits:
        async with rpc.answering(context):
            _check_text_scope(request.scope)
            return limits(request.scope, self._live.routes.route(request.scope))


def _check(request: GenerateRequest) -> None:
    _check_text_scope(request.scope)
    if not request.HasField("allowed"):
        raise Invalid("bad_call", "A call must say which providers may see its text.")
    if not request.messages or request.max_output_tokens < 0:
        raise Invalid("bad_call", "A call needs a message, and an output cap that is not negative.")
    if request.show == SHOW_FIELD and not (request.field and request.schema_json):
        raise Invalid("bad_call", "To show a field, a call must name it and give a schema.")


def _check_text_scope(scope: str) -> None:
    if scope not in OUTPUT_CAPS:
        raise Invalid("unknown_scope", f"A call's scope is one of: {', '.join(OUTPUT_CAPS)}.")
