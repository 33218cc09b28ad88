from collections.abc import AsyncIterator

from roomy_core import rpc
from roomy_core.errors import NotFound
from roomy_core.proto.orchestrator_pb2 import Ack, Events, RunRef, WatchRequest
from roomy_core.proto.orchestrator_pb2_grpc import OrchestratorServicer
from roomy_orchestrator.runs.attempt import Attempt
from roomy_orchestrator.runs.scheduler import Scheduler


class Servicer(OrchestratorServicer):
    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler

    async def Nudge(self, request: RunRef, context: rpc.Context) -> Ack:
        async with rpc.answering(context):
            await self._scheduler.take(request.workspace_id, request.run_id)
        return Ack()

    async def Recheck(self, request: RunRef, context: rpc.Context) -> Ack:
        async with rpc.answering(context):
            self._attempt(request).recheck()
        return Ack()

    async def Watch(self, request: WatchRequest, context: rpc.Context) -> AsyncIterator[Events]:
        async with rpc.answering(context):
            log = self._attempt(request.run).run.log
        async for events in log.follow(request.last_event_id):
            yield events

    def _attempt(self, run: RunRef) -> Attempt:
        attempt = self._scheduler.attempts.get(run.run_id)
        if attempt is None or attempt.run.workspace_id != run.workspace_id:
            raise NotFound("not_the_owner", "This orchestrator does not hold that run.")
        return attempt
