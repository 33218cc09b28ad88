"""Reads the sample from the two files that each language has beside this one."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from roomy_core.world import NewEntity, NewFact
from roomy_gateway.documents.model import Chapter, Manuscript, Scene
from roomy_gateway.documents.reading import read_manuscript


class Sample(NamedTuple):
    manuscript: Manuscript
    synopsis: str
    style_notes: str
    entities: list[NewEntity]


def read_sample(language: str) -> Sample:
    text = Path(__file__).with_name(f"{language}.md")
    about = tomllib.loads(text.with_suffix(".toml").read_text(encoding="utf-8"))
    note = Chapter(about["note_title"], [Scene([{"spans": [{"text": line}]} for line in about["note"]])], "matter")
    manuscript = Manuscript(about["title"], [note, *read_manuscript(text.read_bytes(), text.name).chapters], language)
    return Sample(manuscript, about["synopsis"], about["style_notes"], _entities(about["world"]))


def _entities(world: dict[str, dict[str, Any]]) -> list[NewEntity]:
    facts = {key: entry.pop("facts") for key, entry in world.items()}
    entities = {key: NewEntity(**entry) for key, entry in world.items()}
    for key, entity in entities.items():
        for fact in facts[key]:
            related = entities[fact.pop("about")].id if "about" in fact else None
            earlier = entity.facts[-1].id if fact.pop("supersedes", False) else None
            entity.facts.append(NewFact(**fact, related_entity_id=related, supersedes_id=earlier))
    return list(entities.values())
