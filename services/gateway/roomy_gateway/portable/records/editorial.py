from typing import Literal

from typing_extensions import TypedDict

from roomy_core.editorial.diff import Segment
from roomy_core.editorial.results import Notice
from roomy_core.grounding import Citation
from roomy_core.jobs import Check
from roomy_core.tables import editorial as tables
from roomy_gateway.portable.records.base import Count, Id, Part, Record, Time
from roomy_gateway.world.shapes import Ref


class Opinion(TypedDict):
    specialist: str
    name: str
    task: str
    status: Literal["completed", "unavailable"]
    text: str
    checks: list[Check]
    provider: str | None
    model: str | None
    input_tokens: int | None
    output_tokens: int | None


class ResultRecord(Record):
    operation: Literal["analyse", "proofread", "shorten", "rewrite", "summarise", "new_version", "draft", "chat_answer"]
    target: Literal["selection", "scene", "chapter"]
    status: Literal["completed", "proposed", "accepted", "rejected", "stopped"]
    chapter_id: Ref | None
    title: str
    opening: str
    changes: Count
    words_before: Count
    words_after: Count
    created_at: Time
    instruction: str
    applied: list[Count]
    notices: list[Notice]
    text: str
    citations: list[Citation]
    contributions: list[Opinion]


class ResultPartRecord(Record):
    result_id: Id
    position: Count
    scene_id: Ref | None
    version_id: Ref | None
    segments: list[Segment]


RESULTS = Part("editorial_results", tables.editorial_results, ResultRecord, left_out=("run_id",))
RESULT_PARTS = Part("editorial_parts", tables.editorial_parts, ResultPartRecord)
