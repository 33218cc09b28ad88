"""One revision of a novel's text, cut into numbered passages."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from roomy_core.db import Row
from roomy_core.grounding import Place, ReadPassage, Reason
from roomy_core.manuscript import OutlineChapter
from roomy_core.names import Form
from roomy_core.quotes import Quotable
from roomy_core.summaries import needs_summary
from roomy_orchestrator.search.lexicon import Lexicon
from roomy_orchestrator.search.passages import cut


class Scene:
    """A scene's text and all that is derived from it alone, kept from one revision to the next."""

    def __init__(self, row: Row, text: str, lexicon: Lexicon) -> None:
        self.id: str = row.id
        self.version = (row.version_id, row.revision)
        self.text = text
        self.size = len(text.encode())
        self.spans = cut(text)
        packed = [lexicon.pack(text[start:end]) for start, end in self.spans]
        self.terms = b"".join(packed)
        self.lengths = [len(each) // 4 for each in packed]
        self.names: tuple[object, set[Form]] = (None, set())
        """The World's names that occur here, with the token of the list of names that was looked for."""

    @cached_property
    def quotable(self) -> Quotable:
        return Quotable(self.text)


@dataclass
class Chapter:
    outline: OutlineChapter
    code: str
    """What its passages' markers begin with: its number, or P1 or E1 for the first prologue or epilogue."""
    scenes: list[Scene]
    passages: range

    @cached_property
    def label(self) -> str:
        return self.outline.title or str(self.outline.number or self.outline.kind.capitalize())

    @cached_property
    def titles(self) -> str:
        return "\n".join([self.outline.part or "", self.outline.title, *(scene.title for scene in self.outline.scenes)])


@dataclass(frozen=True)
class Passage:
    number: int
    chapter: Chapter
    scene: Scene
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.scene.text[self.start : self.end]

    @property
    def marker(self) -> str:
        """The same in every turn, so that the markers in earlier answers keep their meaning."""
        return f"{self.chapter.code}.{self.number - self.chapter.passages.start + 1}"

    @property
    def place(self) -> Place:
        return Place(chapter_id=self.chapter.outline.id, scene_id=self.scene.id, start=self.start, end=self.end)

    def as_read(self, reason: Reason) -> ReadPassage:
        return ReadPassage(**self.place, label=self.chapter.label, reason=reason)


@dataclass
class Placed:
    """Where a scene stands in this revision."""

    scene: Scene
    chapter: Chapter
    passages: range


class Manuscript:
    def __init__(
        self,
        novel: Row,
        outline: Sequence[OutlineChapter],
        scenes: Mapping[str, Scene],
        lexicon: Lexicon,
        summary_sources: Mapping[str, Row],
    ) -> None:
        # Imported here, and so off the event loop, because numpy would slow every start.
        from roomy_orchestrator.search.index import Index, Postings

        self.title: str = novel.title
        self.synopsis: str = novel.synopsis
        self.style_notes: str = novel.style_notes
        self.lexicon = lexicon
        self.order = {
            each: at for at, chapter in enumerate(outline) for each in (chapter.id, *(row.id for row in chapter.scenes))
        }
        """For any chapter or scene, `matter` too, the position of the chapter."""
        self.outdated = {
            each.id for each in outline if each.summary and needs_summary(each, summary_sources.get(each.id))
        }
        """The chapters that have changed since a model summarised them."""
        self.chapters: list[Chapter] = []
        """All but `matter`."""
        self.placed: dict[str, Placed] = {}
        self._lay_out(outline, scenes)
        self._in_order = [each for each in self.placed.values() if each.passages]
        self._firsts = [each.passages.start for each in self._in_order]
        self.by_code = {chapter.code: chapter for chapter in self.chapters}
        self.by_id = {chapter.outline.id: chapter for chapter in self.chapters}
        read = [each.scene for each in self._in_order]
        self.size = sum(scene.size for scene in read)
        headings = [lexicon.pack(f"{chapter.titles}\n{chapter.outline.summary or ''}") for chapter in self.chapters]
        self.index = Index(
            Postings(b"".join(scene.terms for scene in read), [size for scene in read for size in scene.lengths]),
            Postings(b"".join(headings), [len(each) // 4 for each in headings]),
            [len(chapter.passages) for chapter in self.chapters],
        )

    def passage(self, number: int) -> Passage:
        placed = self._in_order[bisect_right(self._firsts, number) - 1]
        return Passage(number, placed.chapter, placed.scene, *placed.scene.spans[number - placed.passages.start])

    def _lay_out(self, outline: Sequence[OutlineChapter], scenes: Mapping[str, Scene]) -> None:
        count, kinds = 0, Counter[str]()
        for each in outline:
            if each.kind == "matter":
                continue
            kinds[each.kind] += 1
            code = str(each.number or f"{each.kind[0].upper()}{kinds[each.kind]}")
            chapter = Chapter(each, code, [scenes[row.id] for row in each.scenes], range(count, count))
            for scene in chapter.scenes:
                self.placed[scene.id] = Placed(scene, chapter, range(count, count + len(scene.spans)))
                count += len(scene.spans)
            chapter.passages = range(chapter.passages.start, count)
            self.chapters.append(chapter)
