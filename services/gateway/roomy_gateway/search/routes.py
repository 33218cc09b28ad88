import time
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query

from roomy_core.errors import Unavailable
from roomy_core.proto.search_pb2 import FindRequest, FoundPassages
from roomy_core.proto.search_pb2_grpc import SearchStub
from roomy_core.rpc import Peer
from roomy_gateway.deps import Caller
from roomy_gateway.runs.orchestrators import Orchestrators
from roomy_gateway.shapes import Page, Reply

router = APIRouter(tags=["search"])

_SECONDS = 60


class SearchHit(Reply):
    """A passage. `start` and `end` count code points in the scene's plain text; `label` names the chapter."""

    chapter_id: str
    scene_id: str
    label: str
    start: int
    end: int
    text: str


@router.get("/novels/{novel_id}/search")
async def search_novel(
    caller: Caller,
    novel_id: str,
    q: Annotated[str, Query(max_length=2000)],
    limit: Annotated[int, Query(ge=1, le=200)] = 20,
    as_of_chapter_id: Annotated[str, Query(max_length=100)] = "",
) -> Page[SearchHit]:
    """The passages that best answer `q`, ranked as Chat ranks them."""
    request = FindRequest(
        workspace_id=caller.workspace_id, novel_id=novel_id, query=q, limit=limit, as_of_chapter_id=as_of_chapter_id
    )
    found = await _find(caller.gateway.orchestrators, request)
    return Page(items=[SearchHit.model_validate(passage) for passage in found.passages])


async def _find(orchestrators: Orchestrators, request: FindRequest) -> FoundPassages:
    deadline = time.monotonic() + _SECONDS

    async def ask(peer: Peer) -> FoundPassages:
        metadata, left = peer.metadata(request.novel_id), deadline - time.monotonic()
        with peer.errors():
            return await SearchStub(peer.channel).Find(request, metadata=metadata, timeout=left)

    # A quiet ring holds no connection, so it learns that a replica is gone only from a call that fails.
    # By the last try it has.
    for peer in (orchestrators.by_novel, orchestrators.any):
        with suppress(Unavailable):
            return await ask(peer)
    return await ask(orchestrators.by_novel)
