from typing import Annotated

from fastapi import APIRouter, Query

from roomy_core.proto.search_pb2 import FindRequest
from roomy_core.proto.search_pb2_grpc import SearchStub
from roomy_gateway.deps import Caller
from roomy_gateway.shapes import Page, Reply

router = APIRouter(tags=["search"])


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
    peer = caller.gateway.orchestrators.by_novel
    request = FindRequest(
        workspace_id=caller.workspace_id, novel_id=novel_id, query=q, limit=limit, as_of_chapter_id=as_of_chapter_id
    )
    with peer.errors():
        found = await SearchStub(peer.channel).Find(request, metadata=peer.metadata(novel_id), timeout=60)
    return Page(items=[SearchHit.model_validate(passage) for passage in found.passages])
