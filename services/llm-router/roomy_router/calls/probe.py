"""The test button: one short, real call."""

import time

import orjson
from opentelemetry.context import Context

from roomy_core.errors import CallFailed
from roomy_core.json_schema import record
from roomy_core.proto.router_admin_pb2 import TestResult
from roomy_router.calls import samples
from roomy_router.calls.models import Models
from roomy_router.calls.outbox import Outbox
from roomy_router.routes.built_in import TRIAL
from roomy_router.routes.providers import Target
from roomy_router.routes.table import TRANSCRIPTION, Choice

# Chat depends on structured output, so a model that lacks it should fail here.
_SCHEMA = record(ready={"type": "boolean"})


async def probe(models: Models, target: Target, scope: str, workspace_id: str, parent: Context) -> TestResult:
    if target.provider is TRIAL:
        detail = "The trial model is not tested, because that could start its download. Ask it a question."
        return TestResult(code="trial_model", detail=detail, target=str(target))
    result, began = TestResult(ok=True, target=str(target)), time.perf_counter()
    try:
        if scope == TRANSCRIPTION:
            await models.transcribe(samples.recording(workspace_id), [Choice(target)], parent)
        else:
            request = samples.question(workspace_id, scope, orjson.dumps(_SCHEMA).decode())
            await models.generate(request, [Choice(target)], Outbox.unread(), parent)
    except CallFailed as error:
        result.ok, result.code, result.detail = False, error.code, error.detail
    result.latency_ms = round((time.perf_counter() - began) * 1000)
    return result
