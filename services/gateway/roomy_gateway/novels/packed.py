"""A manuscript with its text counted and serialised, so that storing it takes no more computing."""

from collections.abc import Iterable
from dataclasses import dataclass

import orjson

from roomy_core.errors import TooLarge
from roomy_core.limits import NOVEL_WORDS
from roomy_core.prose import Paragraph, count_characters, count_words, plain_text, tidy
from roomy_gateway.documents.model import Chapter, ChapterKind, Manuscript, Notice, Scene

# Storing costs by the scene, and the word limit alone would let a file have millions.
IMPORTED_SCENES = 100_000


@dataclass(frozen=True)
class PackedScene:
    title: str
    text: str
    words: int
    characters: int
    paragraphs: bytes


@dataclass(frozen=True)
class PackedChapter:
    title: str
    kind: ChapterKind
    part: str | None
    scenes: list[PackedScene]


@dataclass(frozen=True)
class Packed:
    title: str
    language: str
    report: list[Notice]
    # A large book's chapters come from a file, one at a time and only once.
    chapters: Iterable[PackedChapter]


def check_words(words: int) -> None:
    if words > NOVEL_WORDS:
        detail = f"A novel may hold {NOVEL_WORDS:,} words, and this one would hold {words:,}. Divide it into volumes."
        raise TooLarge("novel_too_long", detail, limit=NOVEL_WORDS)


def pack_scene(paragraphs: Iterable[Paragraph], title: str = "") -> PackedScene:
    paragraphs = tidy(paragraphs)
    text = plain_text(paragraphs)
    return PackedScene(title, text, count_words(text), count_characters(text), orjson.dumps(paragraphs))


def pack(manuscript: Manuscript) -> Packed:
    """A novel always has a chapter and a chapter a scene, so that there is somewhere to write."""
    if sum(len(chapter.scenes) or 1 for chapter in manuscript.chapters) > IMPORTED_SCENES:
        detail = f"A file may hold {IMPORTED_SCENES:,} scenes. Check which of its lines look like scene breaks."
        raise TooLarge("too_many_scenes", detail, limit=IMPORTED_SCENES)
    chapters = [
        PackedChapter(
            chapter.title,
            chapter.kind,
            chapter.part,
            [pack_scene(scene.paragraphs, scene.title) for scene in chapter.scenes or [Scene([])]],
        )
        for chapter in manuscript.chapters or [Chapter("", [])]
    ]
    check_words(sum(scene.words for chapter in chapters for scene in chapter.scenes))
    return Packed(manuscript.title, manuscript.language, manuscript.report, chapters)


@dataclass(frozen=True)
class StoredScene:
    id: str
    title: str
    words: int
    # How its official version came about.
    origin: str
    paragraphs: str


@dataclass(frozen=True)
class StoredChapter:
    id: str
    title: str
    kind: ChapterKind
    part: str | None
    scenes: list[StoredScene]
