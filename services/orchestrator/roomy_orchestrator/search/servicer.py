from grpc import aio

from roomy_core import rpc
from roomy_core.proto.search_pb2 import FindRequest, FoundPassage, FoundPassages
from roomy_core.proto.search_pb2_grpc import SearchServicer, add_SearchServicer_to_server
from roomy_orchestrator.context import Library
from roomy_orchestrator.context.retrieval import Search


class _Servicer(SearchServicer):
    def __init__(self, library: Library) -> None:
        self._library = library

    async def Find(self, request: FindRequest, context: rpc.Context) -> FoundPassages:
        async with rpc.answering(context):
            book = await self._library.open(request.workspace_id, request.novel_id)
            view = await book.view(request.as_of_chapter_id or None)
        passages = map(book.manuscript.passage, await Search(view, request.query).best(request.limit))
        return FoundPassages(
            passages=[FoundPassage(**each.place, label=each.chapter.label, text=each.text) for each in passages]
        )


def add_search(server: aio.Server, library: Library) -> None:
    add_SearchServicer_to_server(_Servicer(library), server)
