"""One revision of a novel's World, without what the author has rejected."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from roomy_core.names import NameMatcher
from roomy_core.world import is_written_canon


class Entity(NamedTuple):
    id: str
    kind: str
    name: str
    aliases: list[str]
    known_from: dict[str, str]
    status: str
    importance: str | None

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases]


class Fact(NamedTuple):
    id: str
    entity_id: str
    text: str
    status: str
    related_entity_id: str | None
    scene_id: str | None
    evidence_lost: bool
    from_chapter_id: str | None
    supersedes_id: str | None
    pinned: bool
    planned: bool


class World:
    def __init__(self, entities: Iterable[Entity], facts: Iterable[Fact], before: "World | None" = None) -> None:
        self.entities = {entity.id: entity for entity in entities}
        self.facts: defaultdict[str, list[Fact]] = defaultdict(list)
        """By entity. A relation is listed under both of its ends."""
        self.successors: defaultdict[str, list[Fact]] = defaultdict(list)
        self.pinned: list[Fact] = []
        self.size = 1500 * len(self.entities)
        for fact in sorted(facts, key=lambda fact: fact.id):
            self._add(fact)
        self._names = {entity.id: entity.names for entity in self.entities.values()}
        same = before if before and before._names == self._names else None
        self.matcher: NameMatcher = same.matcher if same else NameMatcher(self._names)
        self.names_token: object = same.names_token if same else object()

    def _add(self, fact: Fact) -> None:
        self.size += 500 + 2 * len(fact.text)
        self.facts[fact.entity_id].append(fact)
        if fact.related_entity_id and fact.related_entity_id != fact.entity_id:
            self.facts[fact.related_entity_id].append(fact)
        if fact.supersedes_id and is_written_canon(fact):
            self.successors[fact.supersedes_id].append(fact)
        if fact.pinned:
            self.pinned.append(fact)
