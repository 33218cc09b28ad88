"""A manuscript as the flat list of headings, breaks and paragraphs that every format writes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from roomy_core.prose import Span
from roomy_gateway.documents.blocks import clean, one_line
from roomy_gateway.documents.model import ChapterKind, Manuscript


@dataclass(frozen=True)
class Title:
    text: str
    rank: ChapterKind | Literal["part", "scene"]
    level: int  # 1 for a part or a chapter outside one, 2 for a chapter inside, 3 for a scene


class Break:
    """Between two scenes."""


def outline(manuscript: Manuscript) -> Iterator[Title | Break | list[Span]]:
    part = ""
    for chapter in manuscript.chapters:
        previous, part = part, one_line(chapter.part or "")
        if part and part != previous:
            yield Title(part, "part", 1)
        yield Title(one_line(chapter.title), chapter.kind, 2 if part else 1)
        for at, scene in enumerate(chapter.scenes):
            if at:
                yield Break()
            if title := one_line(scene.title):
                yield Title(title, "scene", 3)
            yield from filter(None, (clean(paragraph["spans"]) for paragraph in scene.paragraphs))
