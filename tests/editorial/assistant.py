"""The Editorial Assistant through the public API, and a scripted model that edits what it is sent."""

import re

from tests.support.author import expect
from tests.support.provider.script import default_script

NOVEL = """# One

Anna recieved the letter at *dawn*. She read it very very slowly.

«Come home,» it said. She did not beleive a word.

* * *

The ferry was late, and teh harbour lay empty.

# Two

Marco waited on the quay.
"""
TYPOS = {"recieved": "received", "beleive": "believe", "teh": "the"}


def sent(request):
    """The text that a request asks about."""
    return re.search(r"<text>\n(.*)\n</text>", request.last, re.DOTALL)[1]


def corrected(text):
    return re.sub("|".join(TYPOS), lambda found: TYPOS[found[0]], text)


def proofreader(request):
    return corrected(sent(request)) if "<text>" in request.last and not request.schema else default_script(request)


class Assistant:
    def __init__(self, author, novel):
        self.author, self.novel = author, novel
        self.base = f"/novels/{novel['id']}"
        self.chapter = novel["chapters"][0]["id"]
        self.scenes = [scene["id"] for chapter in novel["chapters"] for scene in chapter["scenes"]]

    @classmethod
    async def open(cls, author, text=NOVEL):
        return cls(author, await author.import_novel(text, "novel.md"))

    async def post(self, path, **body):
        return await self.author.post(f"{self.base}/editorial/{path}", json=body)

    async def start(self, operation, **body):
        target = {} if {"chapter_id", "scene_id"} & set(body) else {"scene_id": self.scenes[0]}
        return expect(await self.post("runs", operation=operation, **target, **body), 202)["run_id"]

    async def run(self, operation, **body):
        events = await self.author.watch(await self.start(operation, **body))
        assert events.outcome == "success"
        return await self.result(events[-1]["result"]["result_id"])

    async def result(self, result_id):
        return await self.author.read(f"{self.base}/editorial/results/{result_id}")

    async def results(self, **params):
        return (await self.author.read(f"{self.base}/editorial/results", **params))["items"]

    async def accept(self, result, **body):
        return await self.post(f"results/{result['id']}/accept", **body)

    async def scene(self, index=0):
        return await self.author.read(f"{self.base}/scenes/{self.scenes[index]}")

    async def text(self):
        return (await self.author.get(f"{self.base}/export", params={"format": "txt"})).text

    async def edit(self, old, new, index=0):
        scene = await self.scene(index)
        for paragraph in scene["paragraphs"]:
            for span in paragraph["spans"]:
                span["text"] = span["text"].replace(old, new)
        body = {"base_version_id": scene["version_id"], "paragraphs": scene["paragraphs"]}
        expect(await self.author.put(f"{self.base}/scenes/{scene['id']}/text", json=body), 200)
