"""What must hold among a novel's records, beyond the shape of each, and the columns that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

from roomy_core import limits, summaries
from roomy_core.editorial.diff import count_changes
from roomy_core.prose import count_characters, count_words, plain_text, tidy
from roomy_core.world import distinct_aliases, refuse_too_many, search_key
from roomy_gateway.chat.titles import title_of, wants_title
from roomy_gateway.novels.packed import check_words
from roomy_gateway.portable.records import Part

Row = dict[str, Any]
# A transcript is read by ranges of positions, so a huge gap would keep it busy for hours.
_MOST_MESSAGES = 1_000_000


class Broken(Exception):
    """Says what is wrong, without quoting the record."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Broken(otherwise)


class NovelRules:
    """`admit` each record, parents first, and then `finish`. A method named after a part has that part's rules."""

    def __init__(self, novel_id: str, former_id: Callable[[str], str]) -> None:
        self._novel_id, self._former_id = novel_id, former_id
        self._ids: defaultdict[str, set[str]] = defaultdict(set)
        self._places: set[tuple[object, ...]] = set()
        self._revision = self._words = 0
        self._scenes: dict[str, Row] = {}
        self._chapter_scenes: defaultdict[str, list[Row]] = defaultdict(list)
        # The hash of each official version's text.
        self._officials: dict[str, int] = {}
        self._conversations: dict[str, Row] = {}
        self._counts: Counter[str] = Counter()
        self._first_questions: dict[str, tuple[int, str]] = {}
        self._supersedes: dict[str, str] = {}
        self._changes: dict[str, int] = {}
        self._reviews: dict[str, int] = {}

    def admit(self, part: Part, row: Row) -> Iterator[tuple[str, Row]]:
        """The writes for this record, each named after a part, or `scene_texts`."""
        row.setdefault("id", self._novel_id)
        require(row["id"] not in self._ids[part.table.name], "it repeats an earlier record's id")
        self._ids[part.table.name].add(row["id"])
        if "novel_id" in part.table.c:
            row["novel_id"] = self._novel_id
        for field, parent in part.parents.items():
            named = row.setdefault(field, row["id"])
            require(named is None or named in self._ids[parent.name], f"`{field}` names nothing in this novel")
        text = getattr(self, part.name, lambda _: None)(row)
        yield part.name, row
        if text:
            yield "scene_texts", text

    def finish(self) -> Iterator[tuple[str, Row]]:
        require(self._ids["novels"], "it has no novel.jsonl")
        chapters = self._ids["chapters"]
        require(chapters and all(map(self._chapter_scenes.get, chapters)), "it has no chapter, or one with no scene")
        require(len(self._officials) == len(self._scenes), "a scene's `version_id` is not one of its versions")
        require(not _has_loop(self._supersedes), "its facts supersede each other in a circle")
        require(not any(self._changes.values()), "an editorial result's `changes` is not the number in its parts")
        for key, row in self._conversations.items():
            title = row["title"]
            if key in self._first_questions and wants_title(title, row["named_by_author"]):
                title = self._first_questions[key][1]
            yield "conversation_heads", {"conversation": key, "title": title, "message_count": self._counts[key]}

    def _place(self, *where: object) -> None:
        require(where not in self._places, "it repeats an earlier record's position")
        self._places.add(where)

    def novel(self, row: Row) -> None:
        self._revision = row["revision"]

    def chapters(self, row: Row) -> None:
        self._place("chapter", row["position"])

    def scenes(self, row: Row) -> None:
        self._place("scene", row["chapter_id"], row["position"])
        # Otherwise a later edit could give it the same revision again, and go unnoticed.
        require(row["revision"] <= self._revision, "its `revision` is later than the novel's")
        # A version needs its scene to be stored first, so the text follows.
        row |= {"text": "", "words": 0, "characters": 0}
        self._scenes[row["id"]] = row
        self._chapter_scenes[row["chapter_id"]].append(row)

    def versions(self, row: Row) -> Row | None:
        text = _counted(row)
        if self._scenes[row["scene_id"]]["version_id"] != row["id"]:
            return None
        self._officials[row["id"]] = hash(text)
        self._words += row["words"]
        check_words(self._words)
        return {"scene": row["scene_id"], "text": text, "words": row["words"], "characters": count_characters(text)}

    def cuts(self, row: Row) -> None:
        _counted(row)

    def conversations(self, row: Row) -> None:
        self._conversations[row["id"]] = row

    def messages(self, row: Row) -> None:
        key, position, text = row["conversation_id"], row["position"], row["text"]
        self._place("message", key, position)
        require(position < _MOST_MESSAGES, "`position` is too large")
        self._counts[key] = max(self._counts[key], position + 1)
        if row["role"] == "user":
            most = limits.MESSAGE_CHARACTERS
            require(text.strip() and len(text) <= most, f"the question is empty, or longer than {most:,} characters")
            if position < self._first_questions.get(key, (position + 1,))[0]:
                self._first_questions[key] = position, title_of(text)

    def entities(self, row: Row) -> None:
        refuse_too_many(len(self._ids["entities"]))
        row["aliases"] = distinct_aliases(row["name"], row["aliases"])
        row["search_key"] = search_key(row["name"], row["aliases"])

    def facts(self, row: Row) -> None:
        if not (row["quote"] or "").strip():
            row["quote"] = None
        if row["supersedes_id"]:
            self._supersedes[row["id"]] = row["supersedes_id"]

    def summary_sources(self, row: Row) -> None:
        """The digest is of the scenes' ids, which a copy changes."""
        scenes = sorted(self._chapter_scenes[row["id"]], key=lambda scene: scene["position"])
        if row["digest"] == _digest(scenes, self._former_id):
            row["digest"] = _digest(scenes, str)

    def editorial_results(self, row: Row) -> None:
        self._changes[row["id"]] = row["changes"]

    def editorial_parts(self, row: Row) -> None:
        self._place("part", row["result_id"], row["position"])
        self._changes[row["result_id"]] -= count_changes(row["segments"])
        # If the scene was edited in the archive, accepting this as if it were current would undo the edit.
        made_from = hash("".join(plain_text(segment["old"]) for segment in row["segments"]))
        if row["segments"] and self._officials.get(row["version_id"], made_from) != made_from:
            row["version_id"] = None

    def reviews(self, row: Row) -> None:
        self._reviews[row["id"]] = len(row["report"]["chapters"])

    def findings(self, row: Row) -> None:
        chapters = range(self._reviews[row["review_id"]])
        require(all(each["chapter"] in chapters for each in row["quotations"]), "a `chapter` is not in the report")
        require(all(each["text"].strip() for each in row["quotations"]), "a quotation is blank")


def _counted(row: Row) -> str:
    row["paragraphs"] = tidy(row["paragraphs"])
    text = plain_text(row["paragraphs"])
    row["words"] = count_words(text)
    return text


def _digest(scenes: list[Row], as_id: Callable[[str], str]) -> str:
    chapter: Any = SimpleNamespace(
        scenes=[SimpleNamespace(id=as_id(scene["id"]), revision=scene["revision"]) for scene in scenes]
    )
    return summaries.digest(chapter)


def _has_loop(earlier: dict[str, str]) -> bool:
    reached_from: dict[str, str] = {}
    for start in earlier:
        fact = start
        while fact in earlier and fact not in reached_from:
            reached_from[fact] = start
            fact = earlier[fact]
            if reached_from.get(fact) == start:
                return True
    return False
