"""Who the readings speak of: the World's entities, and the names that the World lacks."""

from collections import Counter
from collections.abc import Iterable

from roomy_core.names import NameMatcher, name_parts
from roomy_core.reviews import ReviewedCharacter, SnapshotEntity
from roomy_core.world import fold
from roomy_orchestrator.extraction.findings import Name, tidy_name
from roomy_orchestrator.extraction.register import Known, Register

_MOST_NEWCOMERS = 300


class Cast:
    def __init__(self, entities: list[SnapshotEntity], named: Iterable[str]) -> None:
        self.entities = {entity["id"]: entity for entity in entities}
        self._register = Register()
        self._keys: dict[str, str] = {}
        self._characters: dict[str, list[str]] = {}
        for entity in entities:
            self._add(entity["id"], entity["kind"], entity["name"], entity["aliases"])
        often = Counter(map(tidy_name, named)).most_common(_MOST_NEWCOMERS)
        # Full names first, so that "Anna" finds "Anna Rossi". "the narrator" is no name.
        for name, _ in sorted(often, key=lambda each: (-len(name_parts(each[0])), -each[1], each[0])):
            if name and (name != name.lower() or name == name.upper()) and not self._find(name):
                self._add(fold(name), "character", name, [])
        self._matcher = NameMatcher(self._characters) if self._characters else None
        self._certain = {key: Counter[int]() for key in self._characters}
        self._shared = {key: Counter[int]() for key in self._characters}

    def key(self, name: str) -> str:
        """The same for every way of naming one entity, and empty for a pronoun."""
        if name not in self._keys:
            tidy = tidy_name(name)
            self._keys[name] = tidy and (self._find(tidy) or fold(tidy))
        return self._keys[name]

    def name(self, key: str) -> str:
        return self.entities[key]["name"] if key in self.entities else self._characters.get(key, [key])[0]

    def count(self, chapter: int, text: str) -> None:
        mentions = self._matcher.in_prose(text) if self._matcher else ()
        for bearers, count in Counter(mention.entity_ids for mention in mentions).items():
            for key in bearers:
                (self._certain if len(bearers) == 1 else self._shared)[key][chapter] += count

    def leading(self, most: int, chapters: int) -> dict[str, ReviewedCharacter]:
        """The most mentioned, by key. A name that the text never uses is left out."""
        totals = Counter({key: counts.total() for key, counts in self._certain.items() if counts})
        return {
            key: ReviewedCharacter(
                entity_id=key if key in self.entities else None,
                name=self.name(key),
                by_chapter=[self._certain[key][at] for at in range(chapters)],
                shared_by_chapter=[self._shared[key][at] for at in range(chapters)] if self._shared[key] else [],
                arc="",
            )
            for key, _ in totals.most_common(most)
        }

    def _add(self, key: str, kind: str, name: str, aliases: list[str]) -> None:
        self._register.add(Known(key, kind, rejected=False), name, aliases)
        if kind == "character":
            self._characters[key] = [name, *aliases]

    def _find(self, name: str) -> str | None:
        known = self._register.find(Name(name, "character", written=True))
        return known.id if known else None
