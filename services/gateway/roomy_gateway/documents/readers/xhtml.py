"""One page of an EPUB."""

import re
from collections import Counter
from collections.abc import Callable
from html.entities import name2codepoint

from lxml import etree

from roomy_core.prose import Span
from roomy_gateway.documents.blocks import Block, styled
from roomy_gateway.documents.model import ChapterKind
from roomy_gateway.documents.readers.archive import WHITESPACE, Element, damaged, local_name, parse_xml
from roomy_gateway.documents.readers.styles import PLAIN, Style

_BLOCKS = "p div section article aside header footer main body blockquote li ul ol dl dt dd table tr td th pre figure"
_BLOCKS += " figcaption caption address center hgroup h1 h2 h3 h4 h5 h6"
_BLOCK_TAGS = frozenset(_BLOCKS.split())
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_TAG_STYLES = dict.fromkeys(("i", "em", "cite", "u"), Style(italic=True)) | dict.fromkeys(
    ("b", "strong"), Style(bold=True)
)
_MATTER = "titlepage halftitlepage cover imprint colophon copyright-page dedication acknowledgments contributors"
_MATTER += " other-credits loi bibliography glossary index appendix endnotes rearnotes footnotes"
_KINDS: dict[str, ChapterKind] = {
    **dict.fromkeys(_MATTER.split(), "matter"),
    **dict.fromkeys(("prologue", "introduction", "preface", "foreword", "preamble"), "prologue"),
    **dict.fromkeys(("epilogue", "afterword", "conclusion"), "epilogue"),
    "chapter": "chapter",
}
_ENTITY = re.compile(rb"&([A-Za-z][A-Za-z0-9]{1,8});")
_SELECTOR = re.compile(r"\w*\.([\w-]+)")
_DECLARATION = re.compile(r"(font-style|font-weight|text-align)\s*:\s*(\w+)")


def parse_page(data: bytes) -> Element:
    """Pages should be XML, but many use HTML's entities, and some are not well formed."""
    data = _ENTITY.sub(lambda m: b"&#%d;" % name2codepoint[n] if (n := m[1].decode()) in name2codepoint else m[0], data)
    try:
        return parse_xml(data)
    except etree.XMLSyntaxError:
        parser = etree.HTMLParser(encoding="utf-8", remove_comments=True)
        root: Element | None = etree.fromstring(data.strip() or b"<html/>", parser)
    if root is None or any(error.level_name == "FATAL" for error in parser.error_log):
        raise damaged()
    return root


def semantics(element: Element) -> list[str]:
    value = element.get("{http://www.idpf.org/2007/ops}type") or element.get("epub:type") or element.get("role")
    return value.replace("doc-", "").split() if value else []


def css_style(declarations: str) -> Style:
    values = dict(_DECLARATION.findall(declarations))
    return Style(
        italic=values["font-style"] in ("italic", "oblique") if "font-style" in values else None,
        bold=values["font-weight"] in ("bold", "bolder", "600", "700", "800") if "font-weight" in values else None,
        centred=values["text-align"] == "center" if "text-align" in values else None,
    )


def css_classes(sheet: str) -> dict[str, Style]:
    """Rules for a single class, which is how converters write italics."""
    classes: dict[str, Style] = {}
    for rule in sheet.split("}"):
        selectors, _, declarations = rule.rpartition("{")
        style = css_style(declarations)
        for selector in selectors.rpartition("*/")[2].rpartition(";")[2].split(",") if style != PLAIN else ():
            if match := _SELECTOR.fullmatch(selector.strip()):
                classes[match[1]] = style.over(classes.get(match[1], PLAIN))
    return classes


class PageReader:
    def __init__(
        self,
        classes: dict[str, Style],
        tally: Counter[str],
        note_for: Callable[[Element], Span | None],
        skipped: set[Element],
    ) -> None:
        self.classes, self.tally, self.note_for, self.skipped = classes, tally, note_for, skipped
        self.blocks: list[Block] = []
        self.anchors: dict[str, int] = {}  # id: the block at or after it
        self.spans: list[Span] = []
        self.level = 0
        self.kind: ChapterKind | None = None  # of a section whose first block is still to come
        self.fresh = True  # at the start of a line, where white space does not count
        self.preformatted = False

    def read(self, element: Element) -> list[Block]:
        self.walk(element, PLAIN)
        self.flush(PLAIN)
        return self.blocks

    def text(self, text: str | None, style: Style) -> None:
        if text and not self.preformatted:
            text = WHITESPACE.sub(" ", text) if "\n" in text or "  " in text or "\t" in text else text
            text = text.lstrip(" ") if self.fresh else text
        if text:
            self.spans.append(styled(text, bool(style.italic), bool(style.bold)))
            self.fresh = text[-1] == " "

    def flush(self, style: Style) -> None:
        if self.spans:
            block = Block.of(self.spans, self.level)
            block.prominent = bool(style.centred)
            if block.spans:
                block.kind, self.kind = self.kind, None
            self.blocks.append(block)
        self.spans, self.fresh = [], True

    def walk(self, element: Element, outer: Style) -> None:
        name = local_name(element)
        style = _TAG_STYLES[name].over(outer) if name in _TAG_STYLES else outer
        types: list[str] = []
        if element.attrib:
            types = semantics(element)
            style = self.styled_by(element, style)
            if anchor := element.get("id"):
                self.anchors[anchor] = len(self.blocks)
        if name in ("script", "style", "head", "rt", "") or "pagebreak" in types:
            return
        if name == "nav" or "toc" in types:
            self.tally["contents_skipped"] += sum(1 for _ in element.iter("{*}a"))
        elif name in ("img", "svg"):
            self.tally["images_skipped"] += 1
        elif name == "br":
            self.line_break(outer)
        elif name == "hr":
            self.flush(outer)
            self.blocks.append(Block.of([], role="break"))
        elif name == "a" and (note := self.note_for(element)):
            self.spans.append(note)
        elif name in _BLOCK_TAGS and not (name in ("td", "th") and len(element) < 2):
            self.block(element, name, types, style, outer)
        else:
            self.content(element, style)
            self.text(" " if name in ("td", "th") else "", style)

    def styled_by(self, element: Element, style: Style) -> Style:
        for name in element.get("class", "").split():
            style = self.classes[name].over(style) if name in self.classes else style
        inline = element.get("style")
        return css_style(inline).over(style) if inline else style

    def line_break(self, style: Style) -> None:
        if self.spans and self.spans[-1]["text"] == "\n" and not self.level:
            self.flush(style)  # two in a row stand for a paragraph
        else:
            if self.spans:
                self.spans[-1]["text"] = self.spans[-1]["text"].rstrip(" ")
            self.spans.append(styled("\n", bool(style.italic), bool(style.bold)))
            self.fresh = True

    def block(self, element: Element, name: str, types: list[str], style: Style, outer: Style) -> None:
        if self.level:  # the lines of one heading
            self.line_break(style)
            self.content(element, style)
            return
        self.flush(outer)
        self.tally["tables_flattened"] += name == "table"
        if types and name in ("body", "section", "article", "div"):
            self.kind = next((_KINDS[each] for each in types if each in _KINDS), self.kind)
        if name == "hgroup":
            self.level = min((_LEVELS.get(local_name(child), 6) for child in element), default=0)
        else:
            self.level = _LEVELS.get(name, 0)
        was, self.preformatted = self.preformatted, self.preformatted or name == "pre"
        self.content(element, style)
        self.flush(style)
        self.level, self.preformatted = 0, was
        if types and not _KINDS.keys().isdisjoint(types):
            self.kind = None

    def content(self, element: Element, style: Style) -> None:
        self.text(element.text, style)
        for child in element:
            if child not in self.skipped:
                self.walk(child, style)
            self.text(child.tail, style)
