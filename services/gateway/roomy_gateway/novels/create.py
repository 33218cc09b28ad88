"""Storing a new novel."""

from collections.abc import Mapping

import orjson

from roomy_core.db import Tx
from roomy_core.ids import new_id
from roomy_core.tables.manuscript import chapters, novels, scene_versions, scenes
from roomy_gateway.documents.model import Manuscript
from roomy_gateway.novels.packed import Packed, PackedScene, pack

# A driver encodes all the rows of a statement without yielding to the event loop.
BATCH_BYTES = 512 * 1024
BATCH_ROWS = 200


def text_columns(scene: PackedScene, version_id: str, revision: int) -> dict[str, object]:
    """What a scene's row repeats from its official version."""
    return {
        "version_id": version_id,
        "words": scene.words,
        "characters": scene.characters,
        "revision": revision,
        "text": scene.text,
    }


def version_row(scene_id: str, scene: PackedScene, version_id: str, origin: str) -> dict[str, object]:
    return {
        "id": version_id,
        "scene_id": scene_id,
        "origin": origin,
        "words": scene.words,
        "paragraphs": orjson.Fragment(scene.paragraphs),
    }


class Inserts:
    """New chapters and scenes of one novel, sent in batches. The caller ends with `flush`."""

    def __init__(self, tx: Tx, novel_id: str, revision: int, origin: str) -> None:
        self._tx, self._novel_id, self._revision, self._origin = tx, novel_id, revision, origin
        self._rows: dict[object, list[Mapping[str, object]]] = {chapters: [], scenes: [], scene_versions: []}
        self._bytes = 0

    def chapter(self, position: int, title: str, kind: str, part: str | None) -> str:
        chapter_id = new_id()
        row = {"id": chapter_id, "position": position, "title": title, "kind": kind, "part": part}
        self._rows[chapters].append({**row, "novel_id": self._novel_id})
        return chapter_id

    async def scene(self, chapter_id: str, position: int, scene: PackedScene) -> str:
        scene_id, version_id = new_id(), new_id()
        row = {"id": scene_id, "novel_id": self._novel_id, "chapter_id": chapter_id, "position": position}
        self._rows[scenes].append({**row, "title": scene.title, **text_columns(scene, version_id, self._revision)})
        self._rows[scene_versions].append(version_row(scene_id, scene, version_id, self._origin))
        self._bytes += len(scene.paragraphs)
        if self._bytes > BATCH_BYTES or len(self._rows[scenes]) >= BATCH_ROWS:
            await self.flush()
        return scene_id

    async def flush(self) -> None:
        for table in (chapters, scenes, scene_versions):
            await self._tx.add(table, *self._rows[table])
            self._rows[table].clear()
        self._bytes = 0


async def create_novel(tx: Tx, manuscript: Manuscript | Packed) -> str:
    """Returns the novel's id. Pack a large manuscript beforehand, outside the transaction."""
    book = pack(manuscript) if isinstance(manuscript, Manuscript) else manuscript
    novel_id = new_id()
    await tx.add(novels, {"id": novel_id, "title": book.title, "language": book.language})
    inserts = Inserts(tx, novel_id, revision=1, origin="import")
    for position, chapter in enumerate(book.chapters):
        chapter_id = inserts.chapter(position, chapter.title, chapter.kind, chapter.part)
        for place, scene in enumerate(chapter.scenes):
            await inserts.scene(chapter_id, place, scene)
    await inserts.flush()
    return novel_id
