"""The archive's format. It is written apart from the tables, so that changing one cannot change it unnoticed."""

import json
from typing import Any

from pydantic import TypeAdapter

from roomy_gateway.portable.records import chat, editorial, manuscript, reviews, world
from roomy_gateway.portable.records.base import Part

__all__ = ["OF_A_NOVEL", "PARTS", "Part", "json_schema"]

# Parents come before their children.
OF_A_NOVEL: tuple[Part, ...] = (
    manuscript.NOVEL,
    manuscript.CHAPTERS,
    manuscript.SCENES,
    manuscript.VERSIONS,
    manuscript.CUTS,
    chat.CONVERSATIONS,
    chat.MESSAGES,
    chat.CONTRIBUTIONS,
    world.ENTITIES,
    world.FACTS,
    world.SCENE_READINGS,
    world.CONVERSATION_READINGS,
    world.SUMMARY_SOURCES,
    editorial.RESULTS,
    editorial.RESULT_PARTS,
    reviews.REVIEWS,
    reviews.FINDINGS,
    reviews.DISMISSALS,
)
PARTS = {part.name: part for part in (*OF_A_NOVEL, chat.SPECIALISTS)}


def json_schema() -> str:
    """Under `files`, what a line of each file holds. Only a change of the format changes it."""
    files, shared = TypeAdapter.json_schemas(
        (f"{name}.jsonl", "validation", each.shape) for name, each in PARTS.items()
    )
    whole = {"files": {name: schema for (name, _), schema in files.items()}, **shared}
    return json.dumps(_without_prose(whole), indent=1) + "\n"


def _without_prose(schema: Any) -> Any:
    if isinstance(schema, dict):
        prose = [key for key in ("title", "description") if isinstance(schema.get(key), str)]
        return {key: _without_prose(value) for key, value in schema.items() if key not in prose}
    return schema
