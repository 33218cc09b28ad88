"""From blocks to a manuscript."""

from collections import Counter

from roomy_core.language import guess_language
from roomy_core.prose import Span
from roomy_gateway.documents.blocks import Block, Source, check_size, one_line
from roomy_gateway.documents.model import Chapter, ChapterKind, Manuscript, Scene
from roomy_gateway.documents.structure import frame, report
from roomy_gateway.documents.structure.candidates import Heading
from roomy_gateway.documents.structure.contents import contents_entries
from roomy_gateway.documents.structure.headings import exported_headings, find_headings
from roomy_gateway.documents.structure.labels import LONGEST_HEADING, Label, is_separator, read_label
from roomy_gateway.documents.structure.soft_breaks import split_soft_breaks


def assemble(source: Source, fallback_title: str) -> Manuscript:
    if source.typeset and not source.exported:
        check_size(0, sum(block.text.count("\n") + 1 for block in source.blocks))
        source.blocks = [piece for block in source.blocks for piece in split_soft_breaks(block)]
    blocks = source.blocks
    for block in blocks:
        if not (block.role or block.kind or (block.level and source.exported)) and is_separator(block.text):
            block.role, block.level = "break", 0
        if len(block.text) > LONGEST_HEADING and not source.exported:
            block.level = 0  # prose that was left in a heading's style
    source.tally["footnotes_kept"] = sum("note" in span for block in blocks for span in block.spans)
    manuscript = _exported(source) if source.exported else _inferred(source)
    manuscript.title = one_line(manuscript.title)[:200] or fallback_title
    source.tally["matter_kept"] = sum(chapter.kind == "matter" for chapter in manuscript.chapters)
    manuscript.report[:0] = report.notices(source.tally)
    return manuscript


def _language(blocks: list[Block], declared: str) -> str:
    """A word processor's language setting is too often wrong to be asked first."""
    return guess_language(" ".join(block.text[:500] for block in blocks[:: len(blocks) // 200 + 1]), declared)


def _labels(blocks: list[Block]) -> dict[Block, Label]:
    return {block: label for block in blocks if not block.role and (label := read_label(block.text))}


def _exported(source: Source) -> Manuscript:
    title = next((block for block in source.blocks if block.role == "title"), None)
    blocks = [block for block in source.blocks if block is not title and block.role != "contents"]
    book = _Book(keep_empty=True)
    book.read(blocks, exported_headings(blocks, _labels([block for block in blocks if block.level])))
    language = source.language if source.language in ("it", "en") else _language(blocks, "")
    return Manuscript(title.text if title else source.title, book.finish(), language)


def _inferred(source: Source) -> Manuscript:
    tally = source.tally
    header, blocks, licence = frame.split_licence(source.blocks)
    labels = _labels(blocks)
    contents = contents_entries(blocks, labels)
    if len(contents) < len(blocks):
        tally["contents_skipped"] += len(contents)
        blocks = [block for block in blocks if block not in contents]
        labels = {block: label for block, label in labels.items() if block not in contents}
    title = _title_block(blocks, labels, source.title)
    headings = find_headings(blocks, labels, tally)
    divisions = [heading for heading in headings if heading.rank != "scene"]
    tally["numbering_gaps"] = report.numbering_gaps([h.number for h in divisions if h.rank == "chapter" and h.number])

    opening = blocks[: divisions[0].index] if divisions else blocks[: int(blocks[:1] == [title] and len(blocks) > 1)]
    page = opening[: frame.start_of_prose(opening)]
    name = source.title or frame.title_field(header or page) or (title.text if title else frame.title_line(page))
    book = _Book(usual_gap=_usual_gap(blocks, headings) if source.typeset else None, tally=tally)
    if header or [block.text for block in page if not block.notes] != [name]:
        book.matter(header + page)
    story = [heading for heading in divisions if heading.rank in ("chapter", "part")]
    book.open("", "prologue" if story and story[0].number != 2 else "chapter")
    book.read(blocks, headings, len(page))
    book.matter(licence)

    manuscript = Manuscript(name, book.finish(), _language(blocks, source.language))
    if not divisions:
        tally["no_headings"] = 1
        for chapter in manuscript.chapters:
            manuscript.report += report.suggested_splits(chapter) if chapter.kind == "chapter" else []
    return manuscript


def _title_block(blocks: list[Block], labels: dict[Block, Label], declared: str) -> Block | None:
    titles = [block for block in blocks if block.role == "title"]
    # Some authors give every chapter the Title style.
    if len(titles) > 2 or any(read_label(block.text) for block in titles[1:]):
        for block in titles:
            block.role, block.level = "", 1
        labels |= _labels(titles)
    elif titles:
        return titles[0]
    if title := frame.title_heading(blocks, labels, declared):
        title.role = "title"
    return title


def _usual_gap(blocks: list[Block], headings: list[Heading]) -> int:
    """Empty paragraphs between ordinary ones. Some authors press Enter twice after every paragraph."""
    structure = {heading.index + offset for heading in headings for offset in range(heading.length + 1)}
    gaps = sorted(block.gap for at, block in enumerate(blocks) if at and at not in structure and not block.role)
    if len(gaps) == 1:
        return 0
    return gaps[len(gaps) * 2 // 3 if len(gaps) > 12 else (len(gaps) - 1) // 2] if gaps else 0


class _Book:
    """Chapters under construction."""

    def __init__(self, *, keep_empty: bool = False, usual_gap: int | None = None, tally: Counter[str] | None = None):
        self.keep_empty, self.usual_gap = keep_empty, usual_gap
        self.tally = Counter[str]() if tally is None else tally
        self.chapters: list[Chapter] = []
        self.part: Heading | None = None
        self.part_is_new = False
        self.notes: list[Span] = []  # of headings, which hold only text, waiting for a paragraph

    def open(self, title: str, kind: ChapterKind) -> None:
        self.place_notes()
        self.chapters.append(Chapter(title, [Scene([])], kind, self.part.title if self.part else None))

    def matter(self, blocks: list[Block]) -> None:
        self.part = None
        self.open("", "matter")
        self.chapters[-1].scenes[0].paragraphs += [{"spans": block.spans} for block in blocks if block.spans]

    def read(self, blocks: list[Block], headings: list[Heading], start: int = 0) -> None:
        for heading in headings:
            if heading.index < start:
                continue
            self.prose(blocks[start : heading.index])
            self.heading(heading)
            start = heading.index + heading.length
            self.notes += [note for block in blocks[heading.index : start] for note in block.notes]
        self.prose(blocks[start:])

    def heading(self, heading: Heading) -> None:
        if heading.rank == "scene":
            if not self.chapters or self.scene.paragraphs or self.scene.title:
                self.new_scene()
            self.scene.title = heading.title
        elif heading.rank == "part":
            if self.part and self.part_is_new:  # a volume, then its first book
                heading.title = f"{self.part.title[:LONGEST_HEADING]} · {heading.title}"
            self.part, self.part_is_new = heading, True
            if not self.keep_empty:
                self.open("", "prologue")  # for an epigraph under the part's title
        else:
            if self.part and not self.part_is_new and self.leaves_part(heading, self.part):
                self.part = None
            self.part_is_new = False
            self.open(heading.title, heading.rank)

    def leaves_part(self, heading: Heading, part: Heading) -> bool:
        if self.keep_empty:
            return heading.block.level == 1
        return heading.rank in ("epilogue", "matter") or (
            heading.says("part") and heading.block.level <= part.block.level
        )

    def prose(self, blocks: list[Block]) -> None:
        if blocks and not self.chapters:
            self.open("", "chapter")
        for block in blocks:
            if block.role == "break":
                self.notes += block.notes
                self.new_scene()
            elif block.spans:
                if self.usual_gap is not None and block.gap > self.usual_gap and self.scene.paragraphs:
                    self.new_scene()
                    self.tally["blank_line_breaks"] += 1
                self.scene.paragraphs.append({"spans": self.notes + block.spans if self.notes else block.spans})
                self.notes = []

    @property
    def scene(self) -> Scene:
        return self.chapters[-1].scenes[-1]

    def new_scene(self) -> None:
        if not self.chapters:
            self.open("", "chapter")
        elif self.keep_empty or self.scene.paragraphs or self.scene.title:
            self.chapters[-1].scenes.append(Scene([]))

    def place_notes(self) -> None:
        if self.notes and self.chapters:
            self.scene.paragraphs.append({"spans": self.notes})
            self.notes = []

    def finish(self) -> list[Chapter]:
        self.place_notes()
        if self.keep_empty:
            return self.chapters
        for chapter in self.chapters:
            chapter.scenes = [scene for scene in chapter.scenes if scene.paragraphs or scene.title] or [Scene([])]
        return [c for c in self.chapters if c.title or c.scenes[0].paragraphs or c.scenes[0].title]
