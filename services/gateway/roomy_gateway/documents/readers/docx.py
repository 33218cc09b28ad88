"""Word documents, read as they would stand with every tracked change accepted."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import get_args

from roomy_core.prose import Span
from roomy_gateway.documents.blocks import Block, Source, footnote, styled
from roomy_gateway.documents.model import ChapterKind
from roomy_gateway.documents.readers.archive import Archive, Element, local_name, resolve
from roomy_gateway.documents.readers.docx_styles import (
    Numbering,
    attribute,
    children,
    paragraph_style,
    read_styles,
    run_style,
    style_named,
)
from roomy_gateway.documents.readers.styles import PLAIN, Style

# An export marks chapters, and prose that looks like a separator, with hidden bookmarks: _Roomy_prologue_3.
BOOKMARK = "_Roomy_"
_KINDS: dict[str, ChapterKind] = {kind: kind for kind in get_args(ChapterKind)}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "noBreakHyphen": "-"}
# The font Symbol, by character code. It has its Greek letters where other fonts have the Latin ones.
_GREEK = {0x41: "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", 0x61: "αβχδεφγηιϕκλμνοπθρστυϖωξψζ"}
_SYMBOLS = {f"{code:02X}": each for first, letters in _GREEK.items() for code, each in enumerate(letters, first)}
_SYMBOLS |= {"B0": "°", "B4": "×", "BC": "…", "BE": "—"}
_SILENT = {"pPr", "sdtPr", "sdtEndPr", "smartTagPr", "proofErr", "bookmarkEnd", "rt"}

_over = lru_cache(256)(Style.over)  # most paragraphs of a book are set alike


def read_docx(archive: Archive) -> Source:
    main = _relations(archive, "").get("officeDocument", "word/document.xml")
    reader = _Reader(archive, _relations(archive, main))
    for element in archive.stream(main, "{*}p"):
        for block in reader.blocks(element):
            reader.source.add(block)
    reader.source.add(Block.of(reader.carried))
    return reader.source


def _relations(archive: Archive, part: str) -> dict[str, str]:
    folder, slash, name = part.rpartition("/")
    listing = f"{folder}{slash}_rels/{name}.rels"
    if listing not in archive:
        return {}
    targets = {
        link.get("Type", "").rpartition("/")[2]: resolve(part, link.get("Target", "")) for link in archive.tree(listing)
    }
    return {kind: target for kind, target in targets.items() if target in archive}


@dataclass(slots=True)
class _Paragraph:
    style: Style
    spans: list[Span]
    boxes: list[Element] = field(default_factory=list)
    size: float = 0
    mark: str = ""
    page_before: bool = False
    page_after: bool = False
    ruled: bool = False
    anchored: bool = False


class _Reader:
    def __init__(self, archive: Archive, parts: dict[str, str]) -> None:
        def part(kind: str) -> Element | None:
            name = parts.get(kind, f"word/{kind}.xml")
            return archive.tree(name) if name in archive else None

        self.source = Source()
        self.tally = self.source.tally
        styles = part("styles")
        self.styles = read_styles(styles)
        if styles is not None:
            self.source.language = (attribute(styles.find("{*}docDefaults//{*}lang")) or "")[:2]
        self.numbering = Numbering(part("numbering"))
        self.carried: list[Span] = []  # a drop capital, or text whose paragraph mark was deleted
        self.page_turned = False
        self.table: Element | None = None
        self.looks: dict[tuple[object, ...], Style] = {}
        self.notes: dict[tuple[str, str | None], Span] = {}
        for kind in ("footnote", "endnote"):
            for note in _children_of(part(f"{kind}s")):
                texts = [block.text for element in _outermost(note) for block in self.blocks(element)]
                self.notes[f"{kind}Reference", attribute(note, "id")] = footnote(texts)

    def blocks(self, element: Element) -> Iterator[Block]:
        first = element[0] if len(element) else None
        properties = children(first if first is not None and local_name(first) == "pPr" else None)
        style = style_named(self.styles, attribute(properties.get("pStyle")))
        if not properties.keys().isdisjoint(("outlineLvl", "jc", "pageBreakBefore", "numPr")):
            style = _over(paragraph_style(properties), style)
        paragraph = _Paragraph(style, self.carried)
        self.carried = []
        self.inline(element, paragraph)

        joined = not children(properties.get("rPr")).keys().isdisjoint(("del", "moveFrom"))
        if joined or attribute(properties.get("framePr"), "dropCap") in ("drop", "margin"):
            self.tally["revisions_accepted"] += joined
            self.carried = paragraph.spans
        else:
            if style.numbering and (paragraph.spans or style.level):
                paragraph.spans.insert(0, {"text": self.numbering.next(*style.numbering)})
            block = style.apply(Block.of(paragraph.spans), paragraph.size)
            block.new_page |= self.page_turned or paragraph.page_before
            self.page_turned = paragraph.page_after or "sectPr" in properties
            if paragraph.mark:
                self.source.exported = True
                block.kind = _KINDS.get(paragraph.mark) if block.level else None
                block.role = "prose" if paragraph.mark == "prose" else block.role
            self.place(element, block)
            if block.spans or block.kind or block.role or not paragraph.anchored:
                yield block
            # Word turns a typed "***" or "---" into a border under the paragraph above.
            borders = children(properties.get("pBdr"))
            drawn = [side for side, border in borders.items() if attribute(border) not in ("nil", "none")]
            if (paragraph.ruled or drawn == ["bottom"]) and not (block.level or block.role):
                yield Block.of([], role="break")
        for box in paragraph.boxes:
            for inner in _outermost(box):
                yield from self.blocks(inner)

    def place(self, element: Element, block: Block) -> None:
        """What a table or a contents control around the paragraph says about it."""
        parent = element.getparent()
        if parent is None or local_name(parent) == "body":
            return
        table = next(element.iterancestors("{*}tbl"), None)
        if table is not None and table is not self.table:
            self.table = table
            self.tally["tables_flattened"] += 1
        for control in element.iterancestors("{*}sdt"):
            if attribute(control.find("{*}sdtPr//{*}docPartGallery")) == "Table of Contents" and len(block.text) < 400:
                block.role, block.level = "contents", 0

    def inline(self, parent: Element, paragraph: _Paragraph) -> None:
        for element in parent:
            name = local_name(element)
            if name == "r":
                self.run(element, paragraph)
            elif name == "bookmarkStart":
                bookmark = attribute(element, "name") or ""
                # Converters leave empty paragraphs as link targets. Word's own bookmarks start with "_".
                paragraph.anchored |= not bookmark.startswith("_")
                if bookmark.startswith(BOOKMARK):
                    paragraph.mark = bookmark.removeprefix(BOOKMARK).partition("_")[0]
            elif name == "AlternateContent":
                self.inline(element[0], paragraph) if len(element) else None
            elif name not in _SILENT:
                self.tally["revisions_accepted"] += name in ("ins", "del", "moveTo")
                if name not in ("del", "moveFrom"):
                    self.inline(element, paragraph)  # links, smart tags, content controls and whatever comes next

    def run(self, run: Element, paragraph: _Paragraph) -> None:
        look = paragraph.style
        for element in run:
            name = local_name(element)
            if name == "rPr":
                look = self.look(element, paragraph.style)
            elif name == "t" and look.hidden:
                self.tally["hidden_text_skipped"] += 1
            elif name == "t" or name in _CHARACTERS:
                text = _CHARACTERS.get(name) or (element.text or "").replace("\n", " ")
                paragraph.spans.append(styled(text, bool(look.italic), bool(look.bold)))
                paragraph.size = look.size or 0
            elif name == "br":
                if attribute(element, "type") == "page":
                    paragraph.page_after = bool(paragraph.spans)
                    paragraph.page_before |= not paragraph.spans
                paragraph.spans.append(styled("\n", bool(look.italic), bool(look.bold)))
            elif name in ("footnoteReference", "endnoteReference"):
                # Taken out, so that a file cannot repeat one long note a million times.
                paragraph.spans.append(self.notes.pop((name, attribute(element, "id")), {"text": ""}))
                if attribute(element, "customMarkFollows") in ("1", "true"):
                    return
            elif name == "commentReference":
                self.tally["comments_skipped"] += 1
            elif name == "sym":
                paragraph.spans.append(styled(_symbol(element), bool(look.italic), bool(look.bold)))
            elif name in ("drawing", "pict", "object", "AlternateContent"):
                # A text box is stored twice, for new and old versions of Word.
                shape = element[0] if name == "AlternateContent" and len(element) else element
                boxes = _outermost(shape, "{*}txbxContent")
                paragraph.boxes += boxes
                rule = any(key.endswith("}hr") for inner in shape for key in inner.attrib)
                paragraph.ruled |= rule
                self.tally["images_skipped"] += not (boxes or rule)
            elif name == "ruby":
                self.inline(element, paragraph)

    def look(self, element: Element, base: Style) -> Style:
        key = (base, *[(child.tag, *child.values()) for child in element])
        if key not in self.looks:
            if len(self.looks) > 10_000:
                self.looks.clear()
            properties = children(element)
            named = self.styles.get(attribute(properties.get("rStyle")) or "", PLAIN)
            # A character style toggles: its italics inside an italic paragraph are upright.
            toggled = Style(bool(base.italic) != bool(named.italic), bool(base.bold) != bool(named.bold))
            self.looks[key] = run_style(properties).over(toggled.over(named).over(base))
        return self.looks[key]


def _symbol(element: Element) -> str:
    """Anything else from a font of symbols is taken for an ornament."""
    codes = _SYMBOLS if attribute(element, "font") == "Symbol" else {}
    return codes.get((attribute(element, "char") or "")[-2:].upper(), "*")


def _children_of(element: Element | None) -> list[Element]:
    return [] if element is None else list(element)


def _outermost(root: Element, tag: str = "{*}p") -> list[Element]:
    outer = next(root.iterancestors(tag), None)
    return [element for element in root.iter(tag) if next(element.iterancestors(tag), None) is outer]
