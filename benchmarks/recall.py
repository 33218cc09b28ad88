"""Recall among the first five distinct scenes, through the public search route.

    python -m benchmarks.recall DATA

DATA holds passage-qa/*.jsonl, as docs/search.md describes. Each file is imported as one novel.
"""

import argparse
import asyncio
import json
import re
import tempfile
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.db import Database
from roomy_core.migrations import migrate
from tests.support.author import Author

SETS = ("fairytaleqa", "promessi-sposi-captions", "pinocchio-summaries")
SCENES = 5


@dataclass
class Question:
    text: str
    scenes: set[int]
    held_out: bool


@asynccontextmanager
async def installation(**settings):
    """Yields the URL and the database of all four services, on a new SQLite file."""
    with tempfile.TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/roomy.db"
        db = Database(url)
        db.url = url
        await migrate(db)
        try:
            async with together(db, LocalBus(), runs_per_minute=0, **settings) as gateway:
                yield gateway, db
        finally:
            await db.close()


def read_set(path):
    """The stories' sections, and the questions. Every other story is held out; in one book, every other question."""
    books = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    questions, before = [], 0
    for number, book in enumerate(books):
        for place, each in enumerate(book["questions"]):
            held_out = (number if len(books) > 1 else place) % 2 == 1
            questions.append(Question(each["question"], {before + at for at in each["sections"]}, held_out))
        before += len(book["sections"])
    return [book["sections"] for book in books], questions


def as_markdown(stories):
    """A story is a chapter and a section a scene. The stories' titles are left out, since they would give hints."""

    def scene(text):
        paragraphs = (" ".join(each.split()) for each in re.split(r"\n\s*\n", text))
        return "\n\n".join(re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", each) for each in paragraphs)

    chapters = ("\n\n* * *\n\n".join(map(scene, sections)) for sections in stories)
    return "\n\n".join(f"# Chapter {number}\n\n{text}" for number, text in enumerate(chapters, 1))


async def search_all(author, stories, questions, limit=50):
    """For each question, the distinct scenes that the route returns, as numbers of sections."""
    novel = await author.import_novel(as_markdown(stories), "novel.md")
    scenes = [scene["id"] for chapter in novel["chapters"] for scene in chapter["scenes"]]
    assert len(scenes) == sum(map(len, stories)), "the import must keep one scene per section"
    number = {scene_id: at for at, scene_id in enumerate(scenes)}
    rankings = []
    for question in questions:
        found = await author.read(f"/novels/{novel['id']}/search", q=question.text, limit=limit)
        rankings.append(list(dict.fromkeys(number[hit["scene_id"]] for hit in found["items"])))
    return rankings


def report(name, questions, rankings):
    hits = [
        (each.held_out, bool(each.scenes & set(found[:SCENES])))
        for each, found in zip(questions, rankings, strict=True)
    ]
    halves = {"tuning half": (False,), "held-out half": (True,), "all": (False, True)}
    groups = {label: [hit for half, hit in hits if half in wanted] for label, wanted in halves.items()}
    print(
        f"{name:48}",
        *(f"{label} {sum(group) / len(group):.1%} of {len(group)}" for label, group in groups.items()),
        sep="   ",
        flush=True,
    )


async def main(data):
    async with installation() as (url, db), await Author.create(url, db) as author:
        for name in SETS:
            stories, questions = read_set(data / "passage-qa" / f"{name}.jsonl")
            report(name, questions, await search_all(author, stories, questions))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    asyncio.run(main(parser.parse_args().data))
