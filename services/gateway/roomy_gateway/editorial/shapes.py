"""The Editorial Assistant as the API shows it."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from roomy_core.editorial.diff import Segment
from roomy_core.editorial.results import Notice
from roomy_core.grounding import Citation
from roomy_core.jobs import Check
from roomy_core.limits import MESSAGE_CHARACTERS
from roomy_gateway.novels.shapes import Title
from roomy_gateway.shapes import Body, Reply

Operation = Literal["analyse", "proofread", "shorten", "rewrite", "summarise", "new_version", "draft"]
Offset = Annotated[int, Field(ge=0, le=1_000_000_000)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MESSAGE_CHARACTERS)]


class SelectedRange(Body):
    """In code points of the scene's plain text. It grows to whole words."""

    start: Offset
    end: Offset


class OperationRequest(Body):
    operation: Operation
    scene_id: str | None = Field(None, description="The scene to work on. It outranks `chapter_id`")
    version_id: str | None = Field(None, description="If given, it must still be the scene's official version")
    selection: SelectedRange | None = None
    chapter_id: str | None = Field(None, description="The chapter to work on, or that a draft follows")
    instruction: Prose = Field("", description="The author's wishes. A draft needs it, as its brief")
    specialists: list[str] = Field([], max_length=20, description="Always consulted, in a chapter's analysis")
    title: Title = Field("", description="A draft's title")
    words: int = Field(1500, ge=100, le=10_000, description="A draft's length")


class Estimate(Reply):
    words: int
    price: int | None = Field(description="In credits; null when they are off")


class CarriedAnswer(Body):
    message_id: str
    scene_id: str
    placement: Literal["append", "replace"] = "append"
    text: Prose = Field("", description="The part of the answer to carry; all of it by default")


class Acceptance(Body):
    changes: list[Offset] | None = Field(None, max_length=100_000, description="Their numbers; all by default")
    only_fitting: bool = Field(False, description="If a scene has been edited since, apply the changes that still fit")


class Applied(Reply):
    applied: list[int]
    skipped: list[int] = Field(description="Chosen, but their text has been edited or deleted")
    scene_ids: list[str]
    flagged_fact_ids: list[str]


class ResultSummary(Reply):
    id: str
    operation: Operation | Literal["chat_answer"]
    target: Literal["selection", "scene", "chapter"]
    status: Literal["completed", "proposed", "accepted", "rejected", "stopped"]
    chapter_id: str | None
    scene_id: str | None = Field(description="The first of its scenes")
    run_id: str | None
    title: str
    opening: str
    changes: int
    words_before: int
    words_after: int
    created_at: datetime


class ResultPart(Reply):
    scene_id: str | None
    version_id: str | None = Field(description="The version that it was made from")
    state: Literal["current", "edited", "deleted"]
    segments: list[Segment] = Field(description="Those with `new` are the changes, numbered from 0 through all parts")


class Opinion(Reply):
    specialist: str
    name: str
    task: str
    status: Literal["completed", "unavailable"]
    text: str
    provider: str | None
    model: str | None
    input_tokens: int | None
    output_tokens: int | None
    checks: list[Check]


class EditorialResult(ResultSummary):
    instruction: str
    text: str = Field(description="A report, or what had been written when the run was stopped")
    citations: list[Citation]
    contributions: list[Opinion]
    notices: list[Notice]
    parts: list[ResultPart]
    applied: list[int]
    unfit: list[int] = Field(description="Changes that can no longer be applied, since their text has been edited")
