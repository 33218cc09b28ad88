"""Records as entities. A column that Roomy does not know becomes a fact, so nothing the author wrote is lost."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from roomy_core import world
from roomy_core.errors import Invalid, TooLarge
from roomy_core.text import clean
from roomy_core.world import NewEntity, NewFact
from roomy_gateway.world.lists.records import Record, read_records
from roomy_gateway.world.lists.vocabulary import FIELDS, IMPORTANCE, KINDS, STATUSES, term
from roomy_gateway.world.shapes import one_line

MOST_FACTS = 200_000
_NOTHING = {"", "-", "–", "—", "n/a", "null", "#n/a", "#n/d"}
_CHOICES = {"kind": KINDS, "importance": IMPORTANCE, "status": STATUSES}


@dataclass
class EntityList:
    entities: dict[tuple[str, str], NewEntity] = field(default_factory=dict)
    # Names that stood on several rows, which were joined.
    repeated: dict[str, None] = field(default_factory=dict)


def identity(kind: str, name: str) -> tuple[str, str]:
    return kind, unicodedata.normalize("NFC", name).casefold().replace("’", "'")


def read_list(data: bytes, filename: str) -> EntityList:
    found, fact_count = EntityList(), 0
    for record in read_records(data, filename):
        if (entity := _entity(record)) is None:
            continue
        fact_count += len(entity.facts)
        if (first := found.entities.setdefault(identity(entity.kind, entity.name), entity)) is not entity:
            first.aliases += entity.aliases
            first.facts += entity.facts
            first.importance = first.importance or entity.importance
            found.repeated[first.name] = None
        world.refuse_too_many(len(found.entities))
        if fact_count > MOST_FACTS:
            raise TooLarge("too_many_facts", f"One file can bring at most {MOST_FACTS:,} facts.")
    if not found.entities:
        raise Invalid("no_entities", "This file lists no names.")
    return found


def _entity(record: Record) -> NewEntity | None:
    entity, surname = NewEntity(name="", kind=record.kind, origin="import"), ""
    for label, value in record.values:
        meaning, text = FIELDS.get(term(label)), _text(value)
        if text.lower() in _NOTHING or meaning == "id":
            continue
        if meaning == "name" and not entity.name:
            entity.name = one_line(text)
        elif meaning == "surname":
            surname = one_line(text)
        elif meaning == "aliases":
            entity.aliases += _aliases(value)
        elif meaning == "facts":
            entity.facts += _facts(value)
        elif meaning in _CHOICES and (choice := _CHOICES[meaning].get(term(text))):
            setattr(entity, meaning, "pending" if choice == "unsupported" else choice)
        else:
            entity.facts.append(NewFact(text=f"{_text(label)}: {text}" if label else text, origin="import"))
    if not entity.name.endswith(surname):
        entity.name = f"{entity.name} {surname}".strip()
    if not entity.name and not entity.aliases and not entity.facts:
        return None
    _check(entity, record.where)
    return entity


def _check(entity: NewEntity, where: dict[str, int]) -> None:
    def refusal(code: str, fault: str) -> Invalid:
        [(unit, number)] = where.items()
        return Invalid(code, f"{unit.title()} {number} {fault}", **where)

    if not entity.name:
        raise refusal("name_missing", "has no name. Give it one, or remove it.")
    if any(len(name) > world.NAME_CHARACTERS for name in (entity.name, *entity.aliases)):
        raise refusal("name_too_long", f"has a name or alias of over {world.NAME_CHARACTERS} characters.")
    if len(entity.aliases) > world.ALIASES_PER_ENTITY:
        raise refusal("too_many_aliases", f"has over {world.ALIASES_PER_ENTITY} aliases.")
    if any(len(fact.text) > world.FACT_CHARACTERS for fact in entity.facts):
        raise refusal("fact_too_long", f"has a paragraph of over {world.FACT_CHARACTERS:,} characters.")


def _text(value: Any, depth: int = 0) -> str:
    if depth > 20:
        raise Invalid("unreadable_json", "This JSON is nested too deeply to be a list of entities.")
    if isinstance(value, dict):
        return "; ".join(f"{clean(key)}: {text}" for key, item in value.items() if (text := _text(item, depth + 1)))
    if isinstance(value, list):
        return ", ".join(filter(None, (_text(item, depth + 1) for item in value)))
    return "" if value is None else unicodedata.normalize("NFC", clean(str(value))).strip()


def _aliases(value: Any) -> list[str]:
    if not isinstance(value, list):
        text = _text(value)
        # A comma separates only where nothing else does: "Abbondio, don; il curato" holds two.
        value = re.split(r"[;|\n]| / ", text) if re.search(r"[;|\n]| / ", text) else text.split(",")
    return [alias for each in value if (alias := one_line(_text(each)))]


def _facts(value: Any) -> Iterator[NewFact]:
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict) and (text := _text(item.get("text"))):
            yield NewFact(
                text=text,
                status=STATUSES.get(term(_text(item.get("status"))), "canon"),
                pinned=item.get("pinned") is True,
                planned=item.get("planned") is True,
                origin="import",
            )
        else:
            yield from (
                NewFact(text=line.strip(), origin="import") for line in _text(item).splitlines() if line.strip()
            )
