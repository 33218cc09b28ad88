"""A manuscript between a file and the database."""

from dataclasses import dataclass, field
from typing import Literal

from roomy_core.prose import Paragraph

ChapterKind = Literal["chapter", "prologue", "epilogue", "matter"]


@dataclass
class Scene:
    paragraphs: list[Paragraph]
    title: str = ""


@dataclass
class Chapter:
    title: str
    scenes: list[Scene]
    kind: ChapterKind = "chapter"
    part: str | None = None


@dataclass(frozen=True)
class Notice:
    """A line of the import report. The page translates `code`; `detail` is the same in English."""

    code: str
    detail: str
    count: int = 1
    # For `suggested_splits`: positions among the chapter's paragraphs, from 0, counted across its scenes.
    paragraphs: tuple[int, ...] = ()


@dataclass
class Manuscript:
    title: str
    chapters: list[Chapter]
    language: str = "en"
    report: list[Notice] = field(default_factory=list)
