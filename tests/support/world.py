"""One novel's World, through the public API."""

from tests.support.author import expect

BOOK = """\

Chapter 1

Anna Rossi had green eyes, and she had never married. She kept the ferry at Lodrone.

* * *

Marco Rossi came down at dusk. He was Anna’s brother, and he hated the river.

Chapter 2

Rossi entrò. Nobody said why. Emma’s coat hung by the door, beside James’ hat.

Chapter 3

In May, Anna married James in the church at Lodrone. Emma did not come.
"""


def book(chapters):
    return "\n\n".join(f"Chapter {n}\n\n" + "\n\n* * *\n\n".join(scenes) for n, scenes in enumerate(chapters, 1))


def paragraphs(*texts):
    return [{"spans": [{"text": text}]} for text in texts]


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

    async def call(self, method, path, status=200, /, **body):
        return expect(await self.author.request(method, self.path + path, json=body), status)

    async def read(self, path="", **params):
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

    async def entity(self, name):
        [found] = [each for each in (await self.read("/entities", q=name))["items"] if each["name"] == name]
        return await self.read(f"/entities/{found['id']}")

    async def proposals(self, **params):
        return {each["entity"]["name"]: each for each in (await self.read("/proposals", **params))["items"]}

    async def decide(self, action, entities=(), facts=()):
        ids = {"entity_ids": [each["id"] for each in entities], "fact_ids": [each["id"] for each in facts]}
        return await self.call("POST", "/proposals/decisions", 200, action=action, **ids)

    async def summaries(self):
        return [each["summary"] for each in (await self.read("/summaries"))["items"]]

    async def version(self, scene_id):
        return (await self.read(f"/scenes/{scene_id}"))["version_id"]

    async def save(self, scene_id, *texts, base=None, status=200, **more):
        body = {"base_version_id": base or await self.version(scene_id), "paragraphs": paragraphs(*texts), **more}
        return await self.call("PUT", f"/scenes/{scene_id}/text", status, **body)

    async def rewrite(self, scene_id, text):
        await self.save(scene_id, *text.split("\n\n"))

    async def import_list(self, content, name="cast.csv", status=201):
        data = content.encode() if isinstance(content, str) else content
        return expect(await self.author.post(f"{self.path}/entities/import", files={"file": (name, data)}), status)

    async def start_extraction(self, **body):
        return (await self.call("POST", "/extractions", 202, **body))["run_id"]

    async def extract(self, **body):
        """The run's result."""
        run_id = await self.start_extraction(**body)
        assert (await self.author.watch(run_id)).outcome == "success"
        return (await self.author.read(f"/runs/{run_id}"))["result"]


def reading(*names, facts=(), summary="Things happen."):
    """A model's reading of a passage. A name may be `(name, kind)`; a fact is `(about, text, quote[, related])`."""
    pairs = [(name, "character") if isinstance(name, str) else name for name in names]
    return {
        "names": [{"name": name, "kind": kind} for name, kind in pairs],
        "facts": [dict(zip(("about", "text", "quote", "related"), (*fact, ""), strict=False)) for fact in facts],
    } | ({} if summary is None else {"summary": summary})


def reader(readings, conflicts=()):
    """A script for the provider: the reading whose key is in the passage, or an empty one."""

    def script(request):
        if request.schema_name == "world_conflicts":
            return {"conflicts": [{"new": new, "canon": canon} for new, canon in conflicts]}
        if request.schema_name is None:
            return "The chapter in brief."
        return next((reply for key, reply in readings.items() if key in request.last), reading())

    return script
