"""What a conversation may know of a book. All that goes into a prompt is taken through a view."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from cachetools import LRUCache

from roomy_core.names import Form, NameMatcher, name_parts
from roomy_orchestrator.context.manuscript import Chapter, Manuscript, Passage, Placed, Scene
from roomy_orchestrator.context.world import Entity, Fact, World


class View:
    """The author's view: everything."""

    as_of_chapter_id: str | None = None

    def __init__(self, manuscript: Manuscript, world: World) -> None:
        self.manuscript = manuscript
        self._world = world
        self.chapters = manuscript.chapters
        self.synopsis = manuscript.synopsis
        self.style_notes = manuscript.style_notes
        self.entities: Mapping[str, Entity] = world.entities
        self.matcher = world.matcher
        self.rendered: LRUCache[object, Any] = LRUCache(4)
        """System messages, by the room that they were given."""

    @property
    def passage_count(self) -> int:
        return self.chapters[-1].passages.stop if self.chapters else 0

    def scene(self, scene_id: str | None) -> Placed | None:
        return self.manuscript.placed.get(scene_id or "")

    def marked(self, marker: str) -> Passage | None:
        code, _, number = marker.partition(".")
        chapter = self.manuscript.by_code.get(code)
        if chapter and 0 < int(number) <= len(chapter.passages) and chapter.passages.start < self.passage_count:
            return self.manuscript.passage(chapter.passages[int(number) - 1])
        return None

    def facts(self, entity_id: str) -> list[Fact]:
        return [fact for fact in self._world.facts.get(entity_id, ()) if self.knows(fact)]

    @cached_property
    def pinned(self) -> list[Fact]:
        return [fact for fact in self._world.pinned if self.knows(fact) and not self.successor(fact)]

    @cached_property
    def by_importance(self) -> list[Entity]:
        order = {"major": 0, "intermediate": 1, None: 2}
        return sorted(
            self.entities.values(),
            key=lambda each: (
                each.status != "canon",
                order.get(each.importance, 3),
                -len(self._world.facts.get(each.id, ())),
            ),
        )

    def successor(self, fact: Fact) -> Fact | None:
        return next(filter(self.knows, self._world.successors.get(fact.id, ())), None)

    def knows(self, fact: Fact) -> bool:
        return True

    def summary(self, chapter: Chapter) -> str:
        return chapter.outline.summary or ""


class FirstReader(View):
    """The book up to the end of one chapter. Whatever cannot be placed at or before it is unknown."""

    def __init__(self, manuscript: Manuscript, world: World, chapter_id: str) -> None:
        super().__init__(manuscript, world)
        self.as_of_chapter_id = chapter_id
        # If the chapter has been deleted, the reader has read nothing.
        self._last = manuscript.order.get(chapter_id, -1)
        self.chapters = [chapter for chapter in manuscript.chapters if self._reached(chapter.outline.id)]
        # Both are written by someone who knows the ending.
        self.synopsis = self.style_notes = ""
        met = {form for chapter in self.chapters for scene in chapter.scenes for form in self._names_in(scene)}
        met |= world.matcher.forms_in_prose("\n".join(chapter.titles for chapter in self.chapters))
        met = {form for form in met if form.name not in world.entities[form.entity_id].known_from}
        bearers = Counter(text for _, text in {form[:2] for form in met})
        known = (self._as_known(entity, met, bearers) for entity in world.entities.values())
        self.entities = {entity.id: entity for entity in known if entity}
        self.matcher = NameMatcher({entity.id: entity.names for entity in self.entities.values()})
        names = [name for entity in self.entities.values() for name in entity.names]
        self._sayable = {*bearers, *names, *(part for name in names for part in name_parts(name))}
        self._known: dict[str, bool] = {}

    def scene(self, scene_id: str | None) -> Placed | None:
        return super().scene(scene_id) if self._reached(scene_id) else None

    def knows(self, fact: Fact) -> bool:
        if fact.id not in self._known:
            # A fact may hold from the first page and be revealed on the last, so its evidence must be reached too.
            ties = [tie for tie in (fact.from_chapter_id, fact.scene_id) if tie]
            self._known[fact.id] = (
                bool(fact.from_chapter_id)
                and all(map(self._reached, ties))
                and not fact.planned
                # A rewrite may have moved the revelation later.
                and not fact.evidence_lost
                and all(each in self.entities for each in (fact.entity_id, fact.related_entity_id) if each)
                and self._may_say(fact.text)
            )
        return self._known[fact.id]

    def summary(self, chapter: Chapter) -> str:
        # A model's summary of an earlier text may tell what the author has since moved to a later chapter.
        text = "" if chapter.outline.id in self.manuscript.outdated else super().summary(chapter)
        return text if self._may_say(text) else ""

    def _may_say(self, text: str) -> bool:
        """Whether the text is free of names that the reader has yet to learn."""
        return all(form.text in self._sayable for form in self._world.matcher.forms_in_prose(text, sure=False))

    def _reached(self, chapter_or_scene_id: str | None) -> bool:
        return self.manuscript.order.get(chapter_or_scene_id or "", self._last + 1) <= self._last

    def _names_in(self, scene: Scene) -> set[Form]:
        names = scene.names
        if names[0] is not self._world.names_token:
            names = scene.names = (self._world.names_token, self._world.matcher.forms_in_prose(scene.text))
        return names[1]

    def _as_known(self, entity: Entity, met: set[Form], bearers: Counter[str]) -> Entity | None:
        names = [
            name
            for name in entity.names
            if Form(entity.id, name, name) in met or self._reached(entity.known_from.get(name))
        ]
        if entity.name not in names:
            # The reader who has met "Renzo" knows Renzo Tramaglino, though not by his surname.
            parts = name_parts(entity.name)
            names += [part for part in parts if Form(entity.id, part, entity.name) in met and bearers[part] == 1]
        names = list(dict.fromkeys(names))
        # The author's idea of who matters is a spoiler too.
        return entity._replace(name=names[0], aliases=names[1:], known_from={}, importance=None) if names else None
