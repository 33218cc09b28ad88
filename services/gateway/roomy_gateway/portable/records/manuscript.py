from typing import Annotated

from pydantic import StringConstraints
from typing_extensions import TypedDict

from roomy_core.prose import Paragraph
from roomy_core.tables import manuscript as tables
from roomy_gateway.documents.model import ChapterKind
from roomy_gateway.novels.shapes import Language, Notes
from roomy_gateway.novels.versions import Origin
from roomy_gateway.portable.records.base import Count, Id, Part, Record, Time, exact
from roomy_gateway.world.shapes import Ref


# Titles and summaries have no limit of their own here: a document's heading or a merge can pass the API's.
@exact
class NovelRecord(TypedDict):
    title: Annotated[str, StringConstraints(pattern=r"\S")]
    synopsis: Notes
    style_notes: Notes
    language: Language
    revision: Count
    world_revision: Count
    created_at: Time
    updated_at: Time


class ChapterRecord(Record):
    position: Count
    kind: ChapterKind
    title: str
    part: str | None
    summary: str | None


class SceneRecord(Record):
    chapter_id: Id
    position: Count
    title: str
    version_id: Id
    revision: Count


class VersionRecord(Record):
    scene_id: Id
    origin: Origin
    kept: bool
    created_at: Time
    paragraphs: list[Paragraph]


class CutRecord(Record):
    chapter_id: Ref
    chapter_title: str
    title: str
    opening: str
    created_at: Time
    paragraphs: list[Paragraph]


NOVEL = Part("novel", tables.novels, NovelRecord, derived=("id",))
CHAPTERS = Part("chapters", tables.chapters, ChapterRecord)
SCENES = Part("scenes", tables.scenes, SceneRecord, derived=("words", "characters", "text"))
VERSIONS = Part("versions", tables.scene_versions, VersionRecord, derived=("words",))
CUTS = Part("cuts", tables.cuts, CutRecord, derived=("words",))
