"""The manuscript as the API shows it."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, StringConstraints, computed_field

from roomy_core.prose import Paragraph, count_cartelle
from roomy_gateway.documents.model import ChapterKind
from roomy_gateway.shapes import Body, Reply

Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]
NovelTitle = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Notes = Annotated[str, StringConstraints(max_length=20_000)]
Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}$")]
Position = Annotated[int, Field(ge=0, le=100_000_000, description="From 0. Past the end means last.")]


class Counts(Reply):
    words: int
    characters: int

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cartelle(self) -> float:
        return count_cartelle(self.characters)


class SceneOutline(Counts):
    id: str
    title: str
    version_id: str


class ChapterHeading(Counts):
    id: str
    kind: ChapterKind
    number: int | None
    title: str
    part: str | None


class ChapterOutline(ChapterHeading):
    scenes: list[SceneOutline]


class NovelSummary(Counts):
    """The counts leave out chapters of the kind `matter`."""

    id: str
    title: str
    language: str
    chapter_count: int
    revision: int
    created_at: datetime
    updated_at: datetime


class Novel(NovelSummary):
    synopsis: str
    style_notes: str
    chapters: list[ChapterOutline]


class ImportNotice(Reply):
    code: str
    detail: str
    count: int


class ImportedNovel(Novel):
    report: list[ImportNotice]


class Rearranged(Novel):
    scene_id: Annotated[str | None, Field(description="The scene that the change made, or merged into.")]
    flagged_fact_ids: list[str]


class SceneText(SceneOutline):
    chapter_id: str
    paragraphs: list[Paragraph]


class ChapterText(ChapterHeading):
    summary: str | None
    scenes: list[SceneText]


class NewNovel(Body):
    title: NovelTitle
    language: Language = "en"


class NovelChange(Body):
    title: NovelTitle | None = None
    synopsis: Notes | None = None
    style_notes: Notes | None = None
    language: Language | None = None


class Cut(Reply):
    id: str
    chapter_title: str
    title: str
    words: int
    opening: str
    created_at: datetime


class CutText(Cut):
    paragraphs: list[Paragraph]
