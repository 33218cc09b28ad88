from roomy_core.tables import world as tables
from roomy_gateway.portable.records.base import Count, Id, Part, Record, Time
from roomy_gateway.world import shapes
from roomy_gateway.world.shapes import Ref


class EntityRecord(Record):
    kind: shapes.EntityKind
    name: shapes.Name
    aliases: shapes.Aliases
    known_from: dict[str, Ref]
    status: shapes.EntityStatus
    importance: shapes.Importance | None
    origin: shapes.Origin
    former_names: list[shapes.Alias]
    created_at: Time


class FactRecord(Record):
    entity_id: Id
    text: shapes.FactText
    status: shapes.FactStatus
    related_entity_id: Id | None
    # In the manuscript's own spelling, which can be longer than what the author typed.
    quote: str | None
    scene_id: Ref | None
    evidence_lost: bool
    from_chapter_id: Ref | None
    supersedes_id: Ref | None
    pinned: bool
    planned: bool
    origin: shapes.Origin
    follows_evidence: bool
    conflicts_with_id: Ref | None
    proposed_text: str | None
    created_at: Time


class SceneReadingRecord(Record):
    revision: Count
    passages: list[tuple[str, str]]


class ConversationReadingRecord(Record):
    last_position: Count


class SummarySourceRecord(Record):
    by_author: bool
    digest: str


ENTITIES = Part("entities", tables.entities, EntityRecord, derived=("search_key",))
FACTS = Part("facts", tables.facts, FactRecord)
# A row of these three has the id of the row that it is about.
SCENE_READINGS = Part("scene_readings", tables.scene_readings, SceneReadingRecord, derived=("scene_id",))
CONVERSATION_READINGS = Part(
    "conversation_readings", tables.conversation_readings, ConversationReadingRecord, derived=("conversation_id",)
)
SUMMARY_SOURCES = Part("summary_sources", tables.summary_sources, SummarySourceRecord, derived=("chapter_id",))
