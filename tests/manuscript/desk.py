"""A small novel, and short ways to work on it through the API."""

from roomy_core.db import select
from roomy_core.ids import new_id
from roomy_core.prose import plain_text
from roomy_core.tables.chat import conversations
from roomy_core.tables.world import entities, facts
from roomy_core.world import NewEntity, NewFact, add_entities
from tests.support.author import expect
from tests.support.world import World, book

HARBOUR = "Anna ran down to the harbour before dawn. Her eyes were green as bottle glass."
BOAT = "The boat had gone, and nobody on the quay would say who had taken it."
NIGHT = "Marco waited all night in the customs house, counting the bells."
LETTER = "A letter came in the spring, with no name on it and a foreign stamp."
TRIAL = "At the trial the pilot confessed that he had cut the rope himself."
CHAPTERS = [[HARBOUR, BOAT], [NIGHT], [LETTER, TRIAL]]


class Desk(World):
    """`chapters` and `scenes` are the ids as imported. `db` lets a test see and set what no route does."""

    async def history(self, scene):
        path = f"/scenes/{scene}/versions"
        versions = [await self.read(f"{path}/{each['id']}") for each in (await self.read(path))["items"]]
        return [plain_text(version["paragraphs"]) for version in versions]

    async def texts(self):
        chapters = [await self.read(f"/chapters/{each['id']}") for each in (await self.read())["chapters"]]
        return [[plain_text(scene["paragraphs"]) for scene in chapter["scenes"]] for chapter in chapters]

    async def draft(self, chapters, path="/draft", status=200):
        files = {"file": ("draft.txt", book(chapters).encode())}
        return expect(await self.author.post(self.path + path, files=files), status)

    async def plant_fact(self, known_from=None, **fields):
        fact = NewFact(text="A fact.", **fields)
        entity = NewEntity(name="Anna", facts=[fact], known_from={"Anna": known_from} if known_from else {})
        async with self.db.write(self.author.workspace_id) as tx:
            await add_entities(tx, self.novel["id"], [entity])
        return fact.id

    async def add_reader(self, chapter):
        row = {"id": new_id(), "novel_id": self.novel["id"], "title": "First reader", "as_of_chapter_id": chapter}
        async with self.db.write(self.author.workspace_id) as tx:
            await tx.add(conversations, row)
        return row["id"]

    async def rows(self, table):
        async with self.db.read(self.author.workspace_id) as tx:
            return await tx.all(select(table).order_by(table.c.id))

    async def readers(self):
        return [row.as_of_chapter_id for row in await self.rows(conversations)]

    async def marks(self):
        """The chapter that each fact holds from, then the chapter that each name is tied to."""
        tied = [chapter for row in await self.rows(entities) for chapter in row.known_from.values()]
        return [row.from_chapter_id for row in await self.rows(facts)] + tied
