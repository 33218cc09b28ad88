"""The bodies and replies of entities and facts."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints

from roomy_core.world import ALIASES_PER_ENTITY, FACT_CHARACTERS, NAME_CHARACTERS
from roomy_gateway.shapes import Body, Reply


def one_line(text: str) -> str:
    return " ".join(text.split())


def _name(text: str) -> str:
    if not (name := one_line(text)):
        raise ValueError("a name cannot be blank")
    return name


EntityKind = Literal["character", "place", "object", "group", "plot"]
EntityStatus = Literal["canon", "pending", "rejected"]
FactStatus = Literal["canon", "pending", "unsupported", "rejected"]
Importance = Literal["major", "intermediate", "minor"]
Origin = Literal["author", "import", "manuscript", "conversation"]

Name = Annotated[str, StringConstraints(min_length=1, max_length=NAME_CHARACTERS), AfterValidator(_name)]
Alias = Annotated[str, StringConstraints(max_length=NAME_CHARACTERS), AfterValidator(one_line)]
Aliases = Annotated[list[Alias], Field(max_length=ALIASES_PER_ENTITY)]
FactText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=FACT_CHARACTERS)]
Quote = Annotated[str, StringConstraints(strip_whitespace=True, max_length=FACT_CHARACTERS)]
Ref = Annotated[str, StringConstraints(min_length=1, max_length=64)]
KnownFrom = Annotated[
    dict[str, Ref],
    Field(max_length=ALIASES_PER_ENTITY + 1, description="The chapter from which a first reader knows a name or alias"),
]


class FactDraft(Body):
    text: FactText
    status: FactStatus = "canon"
    from_chapter_id: Ref | None = Field(None, description="Left out, it is the chapter where the quotation stands")
    quote: Quote | None = Field(None, description="Evidence, which must be in the manuscript")
    scene_id: Ref | None = Field(None, description="Where to look for the quotation; left out, everywhere")
    related_entity_id: Ref | None = Field(None, description="Makes the fact a relation")
    supersedes_id: Ref | None = None
    pinned: bool = False
    planned: bool = False


class FactChange(Body):
    """Only the fields that are sent change. `null` clears a chapter, quotation, relation or superseded fact."""

    text: FactText | None = None
    status: FactStatus | None = None
    entity_id: Ref | None = None
    from_chapter_id: Ref | None = None
    quote: Quote | None = None
    scene_id: Ref | None = None
    related_entity_id: Ref | None = None
    supersedes_id: Ref | None = None
    pinned: bool | None = None
    planned: bool | None = None


class EntityDraft(Body):
    name: Name
    kind: EntityKind = "character"
    aliases: Aliases = Field([])
    known_from: KnownFrom = Field({})
    status: EntityStatus = "canon"
    importance: Importance | None = None
    facts: list[FactDraft] = Field([], max_length=1000)


class EntityChange(Body):
    """Only the fields that are sent change."""

    name: Name | None = None
    kind: EntityKind | None = None
    aliases: Aliases | None = None
    known_from: KnownFrom | None = None
    status: EntityStatus | None = None
    importance: Importance | None = None


class EntityName(Reply):
    id: str
    kind: EntityKind
    name: str


class EntityBrief(EntityName):
    aliases: list[str]
    known_from: dict[str, str]
    status: EntityStatus
    importance: Importance | None
    origin: Origin


class Fact(Reply):
    id: str
    entity_id: str
    text: str
    status: FactStatus
    related_entity_id: str | None
    quote: str | None
    scene_id: str | None
    evidence_lost: bool = Field(description="The quotation is no longer in the manuscript")
    from_chapter_id: str | None
    supersedes_id: str | None
    pinned: bool
    planned: bool
    origin: Origin


class EvidencePlace(Reply):
    scene_id: str
    start: int
    end: int


class FactInStory(Fact):
    superseded: bool = Field(description="A written canon fact has replaced it")
    until_chapter_id: str | None = Field(description="The chapter from which its replacement holds")


class Entity(EntityBrief):
    facts: list[FactInStory] = Field(description="In story order")
    mentioned_in: list[Fact] = Field(description="Other entities' relations to this one")
    related: list[EntityName] = Field(description="The entities at the other end of those and of its own relations")
