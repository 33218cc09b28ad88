"""What an answer rests on, as it is stored and as the API gives it. Offsets count code points."""

from typing import Literal

from typing_extensions import TypedDict

Reason = Literal["selection", "open_scene", "named_chapter", "search"]


class Place(TypedDict):
    """A stretch of a scene's plain text."""

    chapter_id: str
    scene_id: str
    start: int
    end: int


class ReadPassage(Place):
    label: str
    """The chapter, as its title or number."""
    reason: Reason


class ReadEntity(TypedDict):
    id: str
    name: str
    facts: int


class Omission(TypedDict):
    """Something that did not fit. `later_text` is an open scene, selection or chapter past a first reader's place."""

    what: Literal[
        "synopsis",
        "style_notes",
        "outline",
        "summaries",
        "turns",
        "pinned_facts",
        "facts",
        "entities",
        "selection",
        "open_scene",
        "named_chapter",
        "later_text",
    ]
    count: int
    """How many chapters, messages, facts, entities or passages were left out; 1 for a text that was cut short."""


class Reading(TypedDict):
    whole_novel: bool
    as_of_chapter_id: str | None
    chapters: int
    """Chapters listed in the outline, or sent whole."""
    summaries: int
    turns: int
    entities: list[ReadEntity]
    passages: list[ReadPassage]
    omitted: list[Omission]
    tokens: int
    budget: int


class Citation(TypedDict):
    """A stretch of an answer: a `marker` such as "[3.12]", or the words of a `quotation` inside its quote marks."""

    kind: Literal["marker", "quotation"]
    answer_start: int
    answer_end: int
    verified: bool
    """False for a quotation that is not in the manuscript, or a marker for a passage that the model was not given."""
    place: Place | None
    label: str
    excerpt: str
    """How the text at `place` begins: for a tooltip, and to find the place again after an edit."""
