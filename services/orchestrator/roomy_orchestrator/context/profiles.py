"""The World's part of a turn: which entities it concerns, and which of their facts are sent, in which section."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from roomy_core.grounding import ReadEntity
from roomy_core.names import Mention
from roomy_core.text import estimate_tokens, toml_resource
from roomy_core.world import is_written_canon
from roomy_orchestrator.context import wording
from roomy_orchestrator.context.inquiry import Turn
from roomy_orchestrator.context.manuscript import Chapter
from roomy_orchestrator.context.markup import TAG_TOKENS, Omitted, joined, section
from roomy_orchestrator.context.view import View
from roomy_orchestrator.context.world import Entity, Fact

_SECTIONS = ("canon", "history", "planned", "not_canon")
_RECENT_MESSAGES = 6
_MOST_IN_PASSING = 8
_MOST_OF_A_KIND = 20
_CHARACTERS_SCANNED = 3000
_MOST_ALIASES = 12
_ROOT = 5
_MOST_ROOTS = 8
_MOST_MISSES = 20


def concerned(
    view: View, question: str, mentions: Sequence[Mention], selection: str, history: Sequence[Turn]
) -> list[list[Entity]]:
    """The entities that the question names, then those that it may mean, the likeliest first."""
    named = list(dict.fromkeys(_ids(mentions)))
    if not view.entities:
        return []
    nearby = _ids(view.matcher.in_prose(selection[:_CHARACTERS_SCANNED]))
    for turn in reversed(history[-_RECENT_MESSAGES:]):
        find = view.matcher.in_question if turn.role == "user" else view.matcher.in_prose
        nearby += _ids(find(turn.text[:_CHARACTERS_SCANNED]))
        if len(set(nearby)) >= _MOST_IN_PASSING:
            break
    nearby = list(dict.fromkeys(nearby))[:_MOST_IN_PASSING]
    if kinds := wording.kinds_asked_for(question):
        nearby += islice((entity.id for entity in view.by_importance if entity.kind in kinds), _MOST_OF_A_KIND)
    others = [each for each in dict.fromkeys(nearby) if each not in named]
    return [[view.entities[each] for each in group] for group in (named, others) if group]


def is_settled(view: View, fact: Fact) -> bool:
    return is_written_canon(fact) and view.entities[fact.entity_id].status == "canon"


def fact_line(view: View, fact: Fact, under: Entity | None) -> str:
    subject = "" if under and under.id == fact.entity_id else f"{view.entities[fact.entity_id].name}: "
    notes = []
    if related := view.entities.get(fact.related_entity_id or ""):
        notes.append(f"relation to {related.name}")
    if since := _chapter_name(view, fact):
        notes.append(f"from {since}")
    if (successor := view.successor(fact)) and (until := _chapter_name(view, successor)):
        notes.append(f"until {until}")
    if fact.status != "canon":
        notes.append(fact.status)
    if fact.evidence_lost:
        notes.append("its evidence is no longer in the text")
    return f"- {subject}{' '.join(fact.text.split())}" + (f" ({'; '.join(notes)})" if notes else "")


class Profiles:
    """Fills its room: pinned facts first, then a fact of each entity in turn, so that none crowds out the rest."""

    def __init__(self, view: View, room: int, omitted: Omitted, already_sent: Collection[str]) -> None:
        self._view = view
        self._room = room
        self._omitted = omitted
        self._seen = set(already_sent)
        self._lines: dict[str, dict[str, list[tuple[int, str]]]] = {}
        self._misses = 0
        for fact in view.pinned:
            self._offer(view.entities[fact.entity_id], fact)

    def add(
        self, entities: Sequence[Entity], words: Sequence[str], *, history: bool, chapters: Sequence[Chapter]
    ) -> None:
        """`chapters` are those that the question names: what held then is sent even if it no longer does.

        Facts that share `words` with the question go first, in case not all fit.
        """
        listed = [entity for entity in entities if self._fits(_own_section(entity), entity, "")]
        self._omitted["entities"] += len(entities) - len(listed)
        roots = [word[:_ROOT] for word in words[:_MOST_ROOTS]]

        def precedence(fact: Fact) -> tuple[int, bool, bool]:
            text = fact.text.lower()
            return -sum(root in text for root in roots), fact.status != "canon", fact.planned

        queues = [
            [(each, fact) for fact in sorted(self._wanted(each, history, chapters), key=precedence)] for each in listed
        ]
        for entity, fact in filter(None, chain.from_iterable(zip_longest(*queues))):
            self._offer(entity, fact)

    def text(self) -> str:
        return joined(section(name, "\n".join(self._section(name))) for name in _SECTIONS if name in self._lines)

    def read(self) -> list[ReadEntity]:
        counts: dict[str, int] = {}
        for entities in self._lines.values():
            for entity_id, lines in entities.items():
                counts[entity_id] = counts.get(entity_id, 0) + len(lines)
        return [ReadEntity(id=each, name=self._view.entities[each].name, facts=count) for each, count in counts.items()]

    def _wanted(self, entity: Entity, history: bool, chapters: Sequence[Chapter]) -> list[Fact]:
        order = self._view.manuscript.order
        wanted = []
        for fact in self._view.facts(entity.id):
            successor = self._view.successor(fact)
            if (
                successor is None
                or history
                or any(self._position(fact) <= order[each.outline.id] < self._position(successor) for each in chapters)
            ):
                wanted.append(fact)
        return wanted

    def _offer(self, entity: Entity, fact: Fact) -> None:
        if fact.id in self._seen:
            return
        self._seen.add(fact.id)
        # Once the room is all but full, writing out thousands more facts only to measure them is waste.
        name = self._section_of(fact)
        if self._misses < _MOST_MISSES and self._fits(name, entity, line := fact_line(self._view, fact, entity)):
            self._lines[name][entity.id].append((self._position(fact), line))
        else:
            self._misses += 1
            self._omitted["pinned_facts" if fact.pinned else "facts"] += 1

    def _fits(self, name: str, entity: Entity, line: str) -> bool:
        cost = estimate_tokens(line) + 1 if line else 0
        if name not in self._lines:
            cost += TAG_TOKENS + estimate_tokens(_captions().get(name, ""))
        if entity.id not in self._lines.get(name, ()):
            cost += estimate_tokens(_entity_line(entity, name)) + 1
        if cost > self._room:
            return False
        self._room -= cost
        self._lines.setdefault(name, {}).setdefault(entity.id, [])
        return True

    def _section_of(self, fact: Fact) -> str:
        if is_settled(self._view, fact):
            return "history" if self._view.successor(fact) else "canon"
        return "planned" if fact.planned and fact.status == "canon" else "not_canon"

    def _section(self, name: str) -> Iterator[str]:
        if name in _captions():
            yield _captions()[name]
        for entity_id, lines in self._lines[name].items():
            yield _entity_line(self._view.entities[entity_id], name)
            yield from (line for _, line in sorted(lines, key=lambda each: each[0]))

    def _position(self, fact: Fact) -> int:
        return self._view.manuscript.order.get(fact.from_chapter_id or "", -1)


def _ids(mentions: Iterable[Mention]) -> list[str]:
    return [entity_id for mention in mentions for entity_id in mention.entity_ids]


def _own_section(entity: Entity) -> str:
    return "canon" if entity.status == "canon" else "not_canon"


def _entity_line(entity: Entity, section_name: str) -> str:
    if section_name != _own_section(entity):
        return f"# {entity.name}"
    aliases = f"; also called {', '.join(entity.aliases[:_MOST_ALIASES])}" if entity.aliases else ""
    return f"# {entity.name} ({entity.kind}{aliases})"


def _chapter_name(view: View, fact: Fact) -> str:
    chapter = view.manuscript.by_id.get(fact.from_chapter_id or "")
    if chapter is None:
        return ""
    return f"chapter {chapter.outline.number}" if chapter.outline.number else f"the {chapter.outline.kind}"


def _captions() -> dict[str, str]:
    return toml_resource(__package__, "prompts/captions.toml")
