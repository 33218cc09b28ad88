import pytest

from roomy_core.db import update
from roomy_core.tables.manuscript import chapters, novels
from roomy_orchestrator.context import Inquiry, Library, build_context, check_answer
from tests.support.world import World


class Desk(World):
    """A novel and its World, made through the API, with the orchestrator's reading of them."""

    db = library = None

    async def book(self):
        return await self.library.open(self.author.workspace_id, self.novel["id"])

    async def context(self, question, history=(), budget=32_000, **more):
        return await build_context(await self.book(), Inquiry(question, history, budget, **more))

    async def prompt(self, question, *args, **more):
        context = await self.context(question, *args, **more)
        return "\n".join([*(message.text for message in context.prefix), context.material])

    async def check(self, answer, sources=None, question="", as_of=None):
        return await check_answer(await self.book(), sources or {}, answer, question=question, as_of_chapter_id=as_of)

    async def search(self, q, **params):
        return (await self.read("/search", q=q, **params))["items"]

    async def summarise(self, summaries):
        async with self.db.write(self.author.workspace_id) as tx:
            for chapter_id, summary in summaries.items():
                await tx.run(update(chapters).filter_by(id=chapter_id).values(summary=summary))
            await tx.run(update(novels).filter_by(id=self.novel["id"]).values(revision=novels.c.revision + 1))


@pytest.fixture
def desk(author, db):
    """`await desk("One.", "Two.")` imports a chapter per text; `padding` adds so many paragraphs to each."""

    async def create(*texts, padding=0, file=None):
        filler = (
            "\n\nThe rain fell on the roofs and the gutters ran all evening, as they had run the day before." * padding
        )
        source = "\n\n".join(f"# Chapter {number}\n\n{text}{filler}" for number, text in enumerate(texts, 1))
        made = await (Desk.of(author, file.read_bytes(), file.name) if file else Desk.of(author, source, "novel.md"))
        made.db, made.library = db, Library(db, max_bytes=64 << 20)
        return made

    return create
