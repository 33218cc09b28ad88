import asyncio

from cachetools import LRUCache

from roomy_core.db import Database
from roomy_orchestrator.context.book import Book, Revisions
from roomy_orchestrator.context.loading import load, read_revisions

Key = tuple[str, str]

# More threads would only take turns at the interpreter's lock, ahead of the event loop.
_LOADS_AT_ONCE = 2


class Library:
    """The books most recently used, up to `max_bytes`. A book larger than that is kept alone."""

    def __init__(self, db: Database, *, max_bytes: int) -> None:
        self._db = db
        self._books: LRUCache[Key, Book] = LRUCache(max_bytes, getsizeof=lambda book: min(book.size, max_bytes))
        self._loading: dict[Key, asyncio.Task[Book]] = {}
        self._slots = asyncio.Semaphore(_LOADS_AT_ONCE)

    async def open(self, workspace_id: str, novel_id: str, revisions: Revisions | None = None) -> Book:
        """The book at these revisions or later ones; without them, as it is now."""
        key = (workspace_id, novel_id)
        wanted = revisions or await read_revisions(self._db, *key)
        book = self._books.get(key)
        if book is None or not book.is_at_least(wanted):
            book = await self._load_once(key)
        # A load under way may have read the database before the wanted revision was saved. The next one cannot.
        return book if book.is_at_least(wanted) else await self._load_once(key)

    async def _load_once(self, key: Key) -> Book:
        if key not in self._loading:
            self._loading[key] = asyncio.create_task(self._load(key))
        return await asyncio.shield(self._loading[key])

    async def _load(self, key: Key) -> Book:
        try:
            async with self._slots:
                book = await load(self._db, *key, self._books.get(key))
            self._books[key] = book
            return book
        finally:
            del self._loading[key]
