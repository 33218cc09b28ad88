import asyncio

from cachetools import LRUCache

from roomy_orchestrator.context.manuscript import Manuscript
from roomy_orchestrator.context.view import FirstReader, View
from roomy_orchestrator.context.world import World

Revisions = tuple[int, int]
"""The novel's `revision` and `world_revision`."""

# The text in two-byte characters, its terms, postings and passages, and its folded copy for quotations.
_BYTES_PER_BYTE_OF_TEXT = 5
_BYTES_PER_SPELLING = 250
_BYTES_OF_PROMPTS = 300_000


class Book:
    """A novel and its World at one moment. It never changes, so a turn that holds it sees no edit halfway."""

    def __init__(self, revisions: Revisions, manuscript: Manuscript, world: World) -> None:
        self.revisions = revisions
        self.manuscript = manuscript
        self.world = world
        text = _BYTES_PER_BYTE_OF_TEXT * manuscript.size + _BYTES_PER_SPELLING * len(manuscript.lexicon)
        self.size = text + world.size + _BYTES_OF_PROMPTS
        self._whole = View(manuscript, world)
        self._readers: LRUCache[str, asyncio.Task[FirstReader]] = LRUCache(4)

    def is_at_least(self, revisions: Revisions) -> bool:
        return self.revisions[0] >= revisions[0] and self.revisions[1] >= revisions[1]

    async def view(self, as_of_chapter_id: str | None) -> View:
        if as_of_chapter_id is None:
            return self._whole
        if as_of_chapter_id not in self._readers:
            reading = asyncio.to_thread(FirstReader, self.manuscript, self.world, as_of_chapter_id)
            self._readers[as_of_chapter_id] = asyncio.create_task(reading)
        return await asyncio.shield(self._readers[as_of_chapter_id])
