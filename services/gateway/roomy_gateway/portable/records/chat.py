from typing import Annotated, Literal, NotRequired

from pydantic import StringConstraints
from typing_extensions import TypedDict

from roomy_core.grounding import Citation, Reading
from roomy_core.jobs import Check
from roomy_core.tables import chat as tables
from roomy_gateway.chat.specialists import Brief, Name, OneLine
from roomy_gateway.portable.records.base import Count, Id, Part, Record, Time, exact
from roomy_gateway.world.shapes import Ref


class ConversationRecord(Record):
    title: Annotated[str, StringConstraints(max_length=200)]
    named_by_author: bool
    as_of_chapter_id: Ref | None
    created_at: Time
    updated_at: Time


class Generated(Record):
    provider: str | None
    model: str | None
    input_tokens: Count | None
    output_tokens: Count | None


class Options(TypedDict):
    specialists: NotRequired[list[str]]
    scene_id: NotRequired[str]
    selection: NotRequired[str]


class MessageRecord(Generated):
    conversation_id: Id
    position: Count
    role: Literal["user", "assistant"]
    status: Literal["completed", "stopped"]
    path: Literal["chat_direct", "chat_synthesis"] | None
    options: Options | None
    created_at: Time
    text: str
    citations: list[Citation] | None
    reading: Reading | None


class ContributionRecord(Generated):
    message_id: Id
    position: Count
    specialist: str
    name: str
    task: str
    status: Literal["completed", "unavailable"]
    text: str
    checks: list[Check] | None


@exact
class SpecialistRecord(TypedDict):
    id: Annotated[str, StringConstraints(pattern="^[a-z0-9-]{1,60}$")]
    enabled: bool
    name: Name | None
    field: OneLine | None
    brief: Brief | None


CONVERSATIONS = Part("conversations", tables.conversations, ConversationRecord, derived=("message_count",))
MESSAGES = Part("messages", tables.messages, MessageRecord, left_out=("run_id",))
CONTRIBUTIONS = Part("contributions", tables.contributions, ContributionRecord)
SPECIALISTS = Part("specialists", tables.specialists, SpecialistRecord)
