"""Comparing a new draft with the stored novel: what changes, and what to write."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

import orjson

from roomy_core.prose import plain_text, tidy
from roomy_gateway.documents.model import ChapterKind, Notice
from roomy_gateway.novels import matching
from roomy_gateway.novels.differences import Difference, differences
from roomy_gateway.novels.packed import Packed, PackedChapter, PackedScene, StoredChapter, StoredScene

_DIFFERENCES_PER_SCENE = 12
_DIFFERENCES_IN_ALL = 1500
_OPENING = 120


@dataclass(frozen=True)
class DraftScene:
    change: Literal["added", "changed", "moved", "removed"]
    scene_id: str | None
    chapter_title: str
    title: str
    opening: str
    words_before: int
    words_after: int
    # The text that gives way was written or edited in Roomy, so the author's file may not have it.
    edited_here: bool
    differences: list[Difference]
    more_differences: bool


@dataclass(frozen=True)
class DraftChapter:
    change: Literal["added", "renamed", "removed"]
    title: str
    old_title: str


@dataclass(frozen=True)
class Changes:
    unchanged: int
    words_before: int
    words_after: int
    chapters: list[DraftChapter]
    scenes: list[DraftScene]
    report: list[Notice]


@dataclass(frozen=True)
class PlannedScene:
    """With no id it is new, and with no text it keeps its own."""

    id: str | None
    title: str
    text: PackedScene | None


@dataclass(frozen=True)
class PlannedChapter:
    id: str | None
    title: str
    kind: ChapterKind
    part: str | None
    scenes: list[PlannedScene] = field(default_factory=list)


@dataclass(frozen=True)
class _Old:
    chapter: int
    scene: StoredScene
    text: str


def plan_draft(stored: list[StoredChapter], book: Packed) -> tuple[Changes, list[PlannedChapter]]:
    draft = list(book.chapters)
    old = [
        _Old(index, scene, plain_text(orjson.loads(scene.paragraphs)))
        for index, chapter in enumerate(stored)
        for scene in chapter.scenes
    ]
    new = [(index, scene) for index, chapter in enumerate(draft) for scene in chapter.scenes]
    chapter_pairs, scene_pairs = _match(stored, draft, old, new)
    has_parts = any(chapter.part for chapter in draft)
    planned = [
        _plan_chapter(stored[chapter_pairs[index]] if index in chapter_pairs else None, chapter, has_parts)
        for index, chapter in enumerate(draft)
    ]

    reordered = matching.out_of_order(scene_pairs)
    listed: list[DraftScene] = []
    allowance = _DIFFERENCES_IN_ALL
    for index, (home, scene) in enumerate(new):
        chapter = planned[home]
        if index not in scene_pairs:
            chapter.scenes.append(PlannedScene(None, scene.title, scene))
            listed.append(_listing(chapter.title, None, scene))
            continue
        was = old[scene_pairs[index]]
        same = was.text == scene.text and _same_styles(was.scene, scene)
        chapter.scenes.append(PlannedScene(was.scene.id, scene.title or was.scene.title, None if same else scene))
        if not same or scene.title not in ("", was.scene.title):
            limit = min(_DIFFERENCES_PER_SCENE, allowance)
            found = differences(was.text, scene.text, limit + 1 if limit else 0)
            allowance -= len(found[:limit])
            more = len(found) > limit or (not limit and was.text != scene.text)
            listed.append(
                replace(_listing(chapter.title, was, scene), differences=found[:limit], more_differences=more)
            )
        elif index in reordered or chapter_pairs.get(home) != was.chapter:
            listed.append(replace(_listing(chapter.title, was, scene), change="moved", edited_here=False))
    unchanged = len(new) - len(listed)
    kept = set(scene_pairs.values())
    listed += [_listing(stored[was.chapter].title, was, None) for index, was in enumerate(old) if index not in kept]

    changes = Changes(
        unchanged=unchanged,
        words_before=sum(was.scene.words for was in old if stored[was.chapter].kind != "matter"),
        words_after=sum(scene.words for home, scene in new if planned[home].kind != "matter"),
        chapters=_chapter_changes(stored, planned),
        scenes=listed,
        report=book.report,
    )
    return changes, planned


def _match(
    stored: list[StoredChapter], draft: list[PackedChapter], old: list[_Old], new: list[tuple[int, PackedScene]]
) -> tuple[matching.Pairs, matching.Pairs]:
    """Scenes by their text, chapters by the scenes that they share, and what is left by title and place."""
    scenes: matching.Pairs = {}
    old_texts, new_texts = [was.text for was in old], [scene.text for _, scene in new]
    matching.pair_equal(scenes, old_texts, new_texts)
    matching.pair_similar(scenes, old_texts, new_texts)

    shared: Counter[tuple[int, int]] = Counter()
    for index, other in scenes.items():
        shared[new[index][0], old[other].chapter] += min(new[index][1].words, old[other].scene.words)
    chapters: matching.Pairs = {}
    matching.pair_best(chapters, shared)
    matching.pair_equal(chapters, *([c.title and (c.part, c.title) for c in side] for side in (stored, draft)))
    by_place = dict(chapters)
    matching.pair_gaps(by_place, range(len(stored)), range(len(draft)))
    # A chapter keeps the kind of its match, so new story in the place of a licence would be hidden from Chat.
    chapters |= {index: other for index, other in by_place.items() if draft[index].kind == stored[other].kind}

    old_spans, new_spans = _spans([len(c.scenes) for c in stored]), _spans([len(c.scenes) for c in draft])
    taken = set(scenes.values())
    for index, other in chapters.items():
        if not taken.issuperset(old_spans[other]):
            matching.pair_gaps(scenes, old_spans[other], new_spans[index])
    return chapters, scenes


def _spans(lengths: list[int]) -> list[range]:
    spans, start = [], 0
    for length in lengths:
        spans.append(range(start, start + length))
        start += length
    return spans


def _plan_chapter(was: StoredChapter | None, chapter: PackedChapter, has_parts: bool) -> PlannedChapter:
    """The kind is a guess made from the file, so the author's choice stands, as does whatever the file omits."""
    if was is None:
        return PlannedChapter(None, chapter.title, chapter.kind, chapter.part)
    return PlannedChapter(was.id, chapter.title or was.title, was.kind, chapter.part if has_parts else was.part)


def _same_styles(was: StoredScene, scene: PackedScene) -> bool:
    return was.paragraphs.encode() == scene.paragraphs or (
        tidy(orjson.loads(was.paragraphs)) == orjson.loads(scene.paragraphs)
    )


def _listing(chapter_title: str, was: _Old | None, scene: PackedScene | None) -> DraftScene:
    text = scene.text if scene else was.text if was else ""
    return DraftScene(
        change="added" if was is None else "removed" if scene is None else "changed",
        scene_id=was.scene.id if was else None,
        chapter_title=chapter_title,
        title=(scene.title if scene else "") or (was.scene.title if was else ""),
        opening=text[:_OPENING],
        words_before=was.scene.words if was else 0,
        words_after=scene.words if scene else 0,
        edited_here=was is not None and was.scene.words > 0 and was.scene.origin not in ("import", "draft"),
        differences=[],
        more_differences=False,
    )


def _chapter_changes(stored: list[StoredChapter], planned: list[PlannedChapter]) -> list[DraftChapter]:
    titles = {chapter.id: chapter.title for chapter in stored}
    changes = []
    for chapter in planned:
        if chapter.id is None:
            changes.append(DraftChapter("added", chapter.title, ""))
        elif (title := titles.pop(chapter.id)) != chapter.title:
            changes.append(DraftChapter("renamed", chapter.title, title))
    return changes + [DraftChapter("removed", "", title) for title in titles.values()]
