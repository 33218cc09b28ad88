"""Storing a new novel, and new text."""

from collections.abc import Mapping, Sequence

import orjson
import sqlalchemy as sa

from roomy_core.db import Tx, insert, update
from roomy_core.ids import new_id
from roomy_core.tables.manuscript import chapters, novels, scene_versions, scenes
from roomy_gateway.novels.packed import Packed, PackedScene

# A driver encodes all the rows of a statement without yielding to the event loop.
BATCH_BYTES = 512 * 1024
BATCH_ROWS = 200

SET_SCENE = update(scenes).where(scenes.c.id == sa.bindparam("scene"))


def version_row(scene_id: str, scene: PackedScene, version_id: str, origin: str) -> dict[str, object]:
    return {
        "id": version_id,
        "scene_id": scene_id,
        "origin": origin,
        "words": scene.words,
        "paragraphs": orjson.Fragment(scene.paragraphs),
    }


async def run_in_batches(tx: Tx, statement: sa.Executable, rows: Sequence[Mapping[str, object]]) -> None:
    for start in range(0, len(rows), BATCH_ROWS):
        await tx.run_many(statement, rows[start : start + BATCH_ROWS])


class Writes:
    """New chapters, scenes and texts of one novel, sent in batches. The caller ends with `flush`."""

    def __init__(self, tx: Tx, novel_id: str, revision: int, origin: str) -> None:
        self._tx, self._novel_id, self._revision, self._origin = tx, novel_id, revision, origin
        self._chapters: list[Mapping[str, object]] = []
        self._scenes: list[Mapping[str, object]] = []
        self._texts: list[Mapping[str, object]] = []
        self._versions: list[Mapping[str, object]] = []
        self._bytes = 0

    def chapter(self, position: int, title: str, kind: str, part: str | None) -> str:
        chapter_id = new_id()
        row = {"id": chapter_id, "position": position, "title": title, "kind": kind, "part": part}
        self._chapters.append({**row, "novel_id": self._novel_id})
        return chapter_id

    async def scene(self, chapter_id: str, position: int, scene: PackedScene) -> str:
        scene_id, version_id = new_id(), new_id()
        row = {"id": scene_id, "novel_id": self._novel_id, "chapter_id": chapter_id, "position": position}
        self._scenes.append({**row, "title": scene.title, **self._repeated(scene, version_id)})
        await self._version(scene_id, scene, version_id)
        return scene_id

    async def text(self, scene_id: str, scene: PackedScene) -> str:
        """A new official version of a stored scene. Returns its id."""
        version_id = new_id()
        self._texts.append({"scene": scene_id, **self._repeated(scene, version_id)})
        await self._version(scene_id, scene, version_id)
        return version_id

    async def flush(self) -> None:
        for statement, rows in (
            (insert(chapters), self._chapters),
            (insert(scenes), self._scenes),
            (SET_SCENE, self._texts),
            (insert(scene_versions), self._versions),
        ):
            await self._tx.run_many(statement, rows)
            rows.clear()
        self._bytes = 0

    def _repeated(self, scene: PackedScene, version_id: str) -> dict[str, object]:
        counts = {"words": scene.words, "characters": scene.characters}
        return {"version_id": version_id, "revision": self._revision, "text": scene.text, **counts}

    async def _version(self, scene_id: str, scene: PackedScene, version_id: str) -> None:
        self._versions.append(version_row(scene_id, scene, version_id, self._origin))
        self._bytes += len(scene.paragraphs)
        if self._bytes > BATCH_BYTES or len(self._versions) >= BATCH_ROWS:
            await self.flush()


async def create_novel(tx: Tx, book: Packed) -> str:
    """Returns the novel's id."""
    novel_id = new_id()
    await tx.add(novels, {"id": novel_id, "title": book.title, "language": book.language})
    writes = Writes(tx, novel_id, revision=1, origin="import")
    for position, chapter in enumerate(book.chapters):
        chapter_id = writes.chapter(position, chapter.title, chapter.kind, chapter.part)
        for place, scene in enumerate(chapter.scenes):
            await writes.scene(chapter_id, place, scene)
    await writes.flush()
    return novel_id
