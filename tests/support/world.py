"""One novel's World, through the public API."""

from tests.support.author import expect


class World:
    def __init__(self, author, novel):
        self.author, self.novel, self.path = author, novel, f"/novels/{novel['id']}"
        self.chapters = [chapter["id"] for chapter in novel["chapters"] if chapter["kind"] == "chapter"]
        self.scenes = [
            scene["id"] for each in novel["chapters"] if each["kind"] == "chapter" for scene in each["scenes"]
        ]

    @classmethod
    async def of(cls, author, text, name="novel.txt"):
        return cls(author, await author.import_novel(text, name))

    async def call(self, method, path, status, /, **body):
        return expect(await self.author.request(method, self.path + path, json=body), status)

    async def read(self, path, **params):
        return await self.author.read(self.path + path, **params)

    async def add(self, name, *facts, **more):
        facts = [{"text": fact} if isinstance(fact, str) else fact for fact in facts]
        return await self.call("POST", "/entities", 201, name=name, facts=facts, **more)

    async def add_fact(self, entity, text, **more):
        return await self.call("POST", f"/entities/{entity['id']}/facts", 201, text=text, **more)

    async def facts(self, entity):
        return (await self.read(f"/entities/{entity['id']}"))["facts"]

    async def names(self, **params):
        return [entity["name"] for entity in (await self.read("/entities", **params))["items"]]
