"""Deciding which entity a name means. In doubt it means a new one, which the author can merge."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from roomy_core.names import name_parts
from roomy_core.world import fold
from roomy_orchestrator.extraction.findings import ARTICLE, Name

# Mrs. Miller and Miss Miller are not the Miller of the same book.
_OF_THE_FAMILY = re.compile(
    r"\b(mrs|ms|miss|lady|madame?|mademoiselle|mme|mlle|master|young|old|little|signor(in)?a|donna|\w+ess|\w+essa)\b"
)


class Known(NamedTuple):
    id: str
    kind: str
    rejected: bool
    provisional: bool = False
    """This run proposed it, and the author has not touched its names."""


class _Shape(NamedTuple):
    key: str
    title: str
    parts: list[str]
    tail: str


class Register:
    def __init__(self) -> None:
        self.size = 0
        self._named: defaultdict[str, list[Known]] = defaultdict(list)
        self._called: defaultdict[str, list[Known]] = defaultdict(list)
        self._bearers: defaultdict[str, list[tuple[Known, _Shape]]] = defaultdict(list)

    def add(self, entity: Known, name: str, other_names: Iterable[str] = ()) -> None:
        self.size += 1
        self._named[_key(name)].append(entity)
        others = list(other_names)
        for key in {_key(other) for other in others}:
            self._called[key].append(entity)
        for shape in map(_shape, (name, *others) if entity.kind == "character" else ()):
            for part in shape.parts:
                self._bearers[part].append((entity, shape))

    def find(self, name: Name) -> Known | None:
        """An entity's own name or alias, else the first name of one character and no other."""
        key = _key(name.text)
        exact: list[Known] = [*self._named.get(key, ()), *self._called.get(key, ())]
        # The author may have rejected a duplicate, and kept the entity that has its name as an alias.
        if standing := [entity for entity in exact if not entity.rejected]:
            if named := [entity for entity in standing if entity in self._named.get(key, [])]:
                return next((entity for entity in named if entity.kind == name.kind), named[0])
            if len(standing) == 1:
                return standing[0]
        if exact:
            return next((entity for entity in exact if entity.rejected), None)
        return self._by_short_form(_shape(name.text)) if name.kind == "character" else None

    def complete(self, name: Name) -> Known | None:
        """Give a full name to the provisional "Anna", so that the order in which passages arrive does not matter."""
        long = _shape(name.text)
        bearers = self._bearers.get(long.parts[0], [])
        if name.kind != "character" or len(bearers) != 1:
            return None
        entity, short = bearers[0]
        if not entity.provisional or short.tail or not _shortens(short, long):
            return None
        for part in short.parts:
            self._bearers[part].remove((entity, short))
        self._named[short.key].remove(entity)
        self.size -= 1
        self.add(entity, name.text)
        return entity

    def _by_short_form(self, short: _Shape) -> Known | None:
        bearers = self._bearers.get(short.parts[0], [])
        if short.tail or len({entity for entity, _ in bearers}) != 1:
            return None
        return next((entity for entity, long in bearers if _shortens(short, long)), None)


def _shortens(short: _Shape, long: _Shape) -> bool:
    titles = {short.title, long.title} - {""}
    compatible = short.title == long.title or (len(titles) == 1 and not _OF_THE_FAMILY.search(titles.pop()))
    # "Mr. Rossi" is a surname, so it is not short for "Rossi Bianchi".
    return compatible and short.parts == (long.parts if short.title else long.parts[: len(short.parts)])


def _key(name: str) -> str:
    return ARTICLE.sub("", fold(name)).replace(".", "")


def _shape(name: str) -> _Shape:
    key = _key(name)
    parts = [fold(part) for part in name_parts(name)] or [key]
    return _Shape(key, key.partition(parts[0])[0].strip(), parts, key.rpartition(parts[-1])[2].strip())
