"""A novel's chapters and scenes, rearranged in memory and then saved as the fewest changes."""

from dataclasses import dataclass, field

import orjson
import sqlalchemy as sa

from roomy_core.db import Tx, delete, select, update
from roomy_core.errors import NotFound
from roomy_core.ids import new_id
from roomy_core.manuscript import OutlineChapter, read_outline
from roomy_core.tables.manuscript import chapters, cuts, scene_versions, scenes
from roomy_core.world import recheck_evidence
from roomy_gateway.novels import queries, versions
from roomy_gateway.novels.create import BATCH_ROWS, SET_SCENE, Writes, run_in_batches
from roomy_gateway.novels.language import follow_language
from roomy_gateway.novels.packed import PackedScene, check_words, pack_scene
from roomy_gateway.novels.references import follow
from roomy_gateway.novels.shift import Shift

_SET_CHAPTER = update(chapters).where(chapters.c.id == sa.bindparam("chapter"))
_IDS = sa.bindparam("ids", expanding=True, type_=sa.String)
_CUT = (
    select(
        scenes,
        *scenes.c["chapter_id", "title", "words"],
        sa.func.substr(scenes.c.text, 1, 200).label("opening"),
        queries.RAW_PARAGRAPHS,
    )
    .join(scene_versions, queries.OFFICIAL)
    .where(scenes.c.id.in_(_IDS), scenes.c.words > 0)
    .order_by(scenes.c.id)
)
_UNPLACED = -1


@dataclass(eq=False)
class Place:
    """A chapter."""

    id: str
    title: str
    kind: str
    part: str | None
    scenes: list[str] = field(default_factory=list)


class Layout:
    """Edit `chapters` freely. What is no longer in it at `save` is deleted, and its text goes to the cuts."""

    def __init__(self, tx: Tx, novel_id: str, revision: int, outline: list[OutlineChapter], origin: str) -> None:
        self.tx, self.novel_id, self.revision = tx, novel_id, revision
        self.chapters = [Place(c.id, c.title, c.kind, c.part, [s.id for s in c.scenes]) for c in outline]
        self.scene_titles = {scene.id: scene.title for chapter in outline for scene in chapter.scenes}
        # A new scene and the scene that it was split from.
        self.parents: dict[str, str] = {}
        # Scenes whose text lives on in another.
        self.absorbed: set[str] = set()
        self._outline = outline
        self._stored_chapters = {c.id: _chapter_row(index, c) for index, c in enumerate(self.chapters)}
        self._stored_scenes = {row["scene"]: row for chapter in self.chapters for row in self._scene_rows(chapter)}
        self._writes = Writes(tx, novel_id, revision, origin)
        self._written: set[str] = set()

    @classmethod
    async def open(cls, tx: Tx, novel_id: str, origin: versions.Origin = "edit") -> "Layout":
        """`origin` is that of the versions that the change makes."""
        revision = await queries.touch(tx, novel_id)
        return cls(tx, novel_id, revision, await read_outline(tx, novel_id), origin)

    def chapter(self, chapter_id: str) -> Place:
        for chapter in self.chapters:
            if chapter.id == chapter_id:
                return chapter
        raise NotFound.of("chapter")

    def home(self, scene_id: str) -> Place:
        for chapter in self.chapters:
            if scene_id in chapter.scenes:
                return chapter
        raise NotFound.of("scene")

    def new_chapter(self, position: int | None, title: str, kind: str, part: str | None) -> Place:
        chapter = Place(self._writes.chapter(_UNPLACED, title, kind, part), title, kind, part)
        self._stored_chapters[chapter.id] = _chapter_row(_UNPLACED, chapter)
        self.chapters.insert(len(self.chapters) if position is None else position, chapter)
        return chapter

    async def new_scene(self, chapter: Place, position: int | None, text: PackedScene) -> str:
        position = len(chapter.scenes) if position is None else position
        scene_id = await self._writes.scene(chapter.id, position, text)
        chapter.scenes.insert(position, scene_id)
        self.scene_titles[scene_id] = text.title
        self._stored_scenes[scene_id] = self._scene_row(scene_id, chapter, position)
        self._written.add(scene_id)
        return scene_id

    async def rewrite(self, scene_id: str, text: PackedScene) -> None:
        await self._writes.text(scene_id, text)
        self._written.add(scene_id)

    async def save(self) -> list[str]:
        """Returns the facts that lost their evidence."""
        await self._fill()
        await self._writes.flush()
        chapter_rows = {c.id: _chapter_row(index, c) for index, c in enumerate(self.chapters)}
        scene_rows = {row["scene"]: row for chapter in self.chapters for row in self._scene_rows(chapter)}
        altered = [row for key, row in scene_rows.items() if row != self._stored_scenes[key]]
        await run_in_batches(
            self.tx, _SET_CHAPTER, [row for key, row in chapter_rows.items() if row != self._stored_chapters[key]]
        )
        await run_in_batches(self.tx, SET_SCENE, altered)

        before = [(chapter.id, [scene.id for scene in chapter.scenes]) for chapter in self._outline]
        shift = Shift(before, [(chapter.id, chapter.scenes) for chapter in self.chapters], self.parents)
        affected = await follow(self.tx, self.novel_id, self._outline, shift)

        gone = [str(key) for key in self._stored_scenes if key not in scene_rows]
        await self._delete(gone, [key for key in self._stored_chapters if key not in chapter_rows])
        if self._written:
            check_words(words := await versions.count_words(self.tx, self.novel_id))
            words_before = sum(scene.words for chapter in self._outline for scene in chapter.scenes)
            await follow_language(self.tx, self.novel_id, words_before, words)
            await versions.thin_long_histories(self.tx, self.novel_id)
        moved = {
            str(row["scene"]) for row in altered if row["chapter_id"] != self._stored_scenes[row["scene"]]["chapter_id"]
        }
        return await recheck_evidence(self.tx, self.novel_id, self._written | affected | moved | set(gone))

    async def _fill(self) -> None:
        """There is always somewhere to write."""
        if not self.chapters:
            self.new_chapter(None, "", "chapter", None)
        for chapter in self.chapters:
            if not chapter.scenes:
                await self.new_scene(chapter, None, pack_scene([]))

    async def _delete(self, scene_ids: list[str], chapter_ids: list[str]) -> None:
        titles = {chapter.id: chapter.title for chapter in self._outline}
        for start in range(0, len(scene_ids), BATCH_ROWS // 4):
            batch = scene_ids[start : start + BATCH_ROWS // 4]
            rows = [
                row._asdict()
                | {"id": new_id(), "novel_id": self.novel_id, "chapter_title": titles[row.chapter_id]}
                | {"paragraphs": orjson.Fragment(row.paragraphs)}
                for row in await self.tx.all(_CUT, ids=[key for key in batch if key not in self.absorbed])
            ]
            await self.tx.add(cuts, *rows)
            await self.tx.run(delete(scenes).where(scenes.c.id.in_(_IDS)), ids=batch)
        for start in range(0, len(chapter_ids), BATCH_ROWS):
            await self.tx.run(
                delete(chapters).where(chapters.c.id.in_(_IDS)), ids=chapter_ids[start : start + BATCH_ROWS]
            )

    def _scene_rows(self, chapter: Place) -> list[dict[str, object]]:
        return [self._scene_row(scene_id, chapter, position) for position, scene_id in enumerate(chapter.scenes)]

    def _scene_row(self, scene_id: str, chapter: Place, position: int) -> dict[str, object]:
        return {"scene": scene_id, "chapter_id": chapter.id, "position": position, "title": self.scene_titles[scene_id]}


def _chapter_row(position: int, chapter: Place) -> dict[str, object]:
    return {
        "chapter": chapter.id,
        "position": position,
        "title": chapter.title,
        "kind": chapter.kind,
        "part": chapter.part,
    }
