"""OpenDocument text, read as it would stand with every tracked change accepted."""

from roomy_core.prose import Span
from roomy_gateway.documents.blocks import Block, Source, footnote, styled
from roomy_gateway.documents.readers.archive import WHITESPACE, Archive, Element, damaged, encrypted, local_name
from roomy_gateway.documents.readers.styles import PLAIN, Style, inherited, number

_INDEXES = {"table-of-content", "alphabetical-index", "illustration-index"}


def read_odt(archive: Archive) -> Source:
    manifest = "META-INF/manifest.xml"
    if manifest in archive and b"encryption-data" in archive.read(manifest):
        raise encrypted()
    content = archive.tree("content.xml")
    body = content.find("{*}body/{*}text")
    if body is None:
        raise damaged()
    roots = [archive.tree("styles.xml"), content] if "styles.xml" in archive else [content]
    reader = _Reader(roots)
    for block in reader.blocks(body):
        reader.source.add(block)
    return reader.source


def _attributes(element: Element | None) -> dict[str, str]:
    return {} if element is None else {name.rpartition("}")[2]: value for name, value in element.items()}


def _style(element: Element) -> tuple[str, tuple[str, Style]]:
    own = _attributes(element)
    text = _attributes(element.find("{*}text-properties"))
    layout = _attributes(element.find("{*}paragraph-properties"))
    weight = text.get("font-weight")
    underlined = text.get("text-underline-style", "none") != "none" and "color" not in text
    style = Style(
        italic=underlined or (text["font-style"] != "normal" if "font-style" in text else None),
        bold=weight == "bold" or number(weight) >= 600 if weight else None,
        hidden=text["display"] == "none" if "display" in text else None,
        level=number(own["default-outline-level"]) if "default-outline-level" in own else None,
        centred=layout["text-align"] == "center" if "text-align" in layout else None,
        new_page=layout["break-before"] == "page" if "break-before" in layout else None,
        size=number(text.get("font-size", "").removesuffix("pt")) or None,
    )
    name = own.get("name", "")
    if own.get("family") == "paragraph":
        style = style.named(own.get("display-name") or name.replace("_20_", " "))
    return name, (own.get("parent-style-name", "\0"), style)


class _Reader:
    def __init__(self, roots: list[Element]) -> None:
        self.source = Source()
        self.tally = self.source.tally
        sheets = [sheet for root in roots for sheet in root if local_name(sheet) in ("styles", "automatic-styles")]
        self.styles = inherited(dict(_style(style) for sheet in sheets for style in sheet.iterfind("{*}style")))
        # LibreOffice's chapter numbering: "Chapter " before the number, which is in no paragraph's text.
        levels = [_attributes(level) for sheet in sheets for level in sheet.iterfind("{*}outline-style/*")]
        self.numbering = {number(level.get("level")): level for level in levels if level.get("num-format")}
        self.counts: dict[int, int] = {}
        lists = (style for sheet in sheets for style in sheet.iterfind("{*}list-style") if len(style))
        self.lists = {_attributes(style).get("name"): _attributes(style[0]) for style in lists}
        self.deletions: set[str] = set()
        self.deleting = False

    def blocks(self, parent: Element) -> list[Block]:
        found: list[Block] = []
        for element in parent:
            name = local_name(element)
            if name in ("p", "h"):
                found += self.paragraph(element, name == "h")
            elif name == "tracked-changes":
                self.tally["revisions_accepted"] += len(element)
                deleted = (region for region in element if region.find("{*}deletion") is not None)
                self.deletions = {_attributes(region).get("id", "") for region in deleted}
            elif name in _INDEXES:
                self.tally["contents_skipped"] += sum(1 for _ in element.iter("{*}p"))
            elif name == "section" and _attributes(element).get("display") == "none":
                self.tally["hidden_text_skipped"] += 1
            elif name == "list":
                found += self.items(element)
            elif name == "image":
                self.tally["images_skipped"] += 1
            else:
                self.tally["tables_flattened"] += name == "table"
                found += self.blocks(element)
        return found

    def items(self, element: Element) -> list[Block]:
        """With the dash or the number that LibreOffice took from a typed line to make a list of it."""
        form = self.lists.get(_attributes(element).get("style-name"), {})
        found = []
        for count, item in enumerate(element, number(form.get("start-value"), 1)):
            blocks = self.blocks(item)
            mark = f"{count}{form.get('num-suffix', '')[:9]}" if form.get("num-format") else form.get("bullet-char")
            if blocks and blocks[0].text and not blocks[0].level and mark and (mark[0].isdigit() or mark in "-–—"):
                blocks[0] = Block.of([{"text": f"{mark} "}, *blocks[0].spans])
            found += blocks
        return found

    def paragraph(self, element: Element, heading: bool) -> list[Block]:
        own = _attributes(element)
        style = self.styles.get(own.get("style-name", "")) or PLAIN.named(
            own.get("style-name", "").replace("_20_", " ")
        )
        spans: list[Span] = []
        boxes: list[Block] = []
        level = number(own.get("outline-level"), 1) if heading else 0
        if level in self.numbering and own.get("is-list-header") != "true":
            self.counts = {depth: count for depth, count in self.counts.items() if depth <= level}
            self.counts[level] = self.counts.get(level, 0) + 1
            form = self.numbering[level]
            spans.append(
                {"text": f"{form.get('num-prefix', '')[:40]}{self.counts[level]}{form.get('num-suffix', '')[:9]} "}
            )
        self.inline(element, style, spans, boxes)
        block = style.apply(Block.of(spans))
        block.level = level if level and not block.role else block.level
        anchor = len(element) > 0 and local_name(element[0]).startswith("bookmark")
        return [block, *boxes] if block.spans or not (boxes or self.deleting or anchor) else boxes

    def inline(self, parent: Element, style: Style, spans: list[Span], boxes: list[Block]) -> None:
        def add(text: str) -> None:
            if style.hidden:
                self.tally["hidden_text_skipped"] += bool(text)
            elif text and not self.deleting:
                spans.append(styled(text, bool(style.italic), bool(style.bold)))

        add(WHITESPACE.sub(" ", parent.text or ""))
        for element in parent:
            name, own = local_name(element), _attributes(element)
            if name == "s":
                add(" " * min(number(own.get("c"), 1), 20))
            elif name in ("tab", "line-break"):
                add("\t" if name == "tab" else "\n")
            elif name == "note":
                bodies = element.iterfind("{*}note-body")
                spans.append(footnote(block.text for body in bodies for block in self.blocks(body)))
            elif name == "annotation":
                self.tally["comments_skipped"] += 1
            elif name in ("change-start", "change-end") and own.get("change-id") in self.deletions:
                self.deleting = name == "change-start"
            elif name in ("frame", "custom-shape"):
                boxes += self.blocks(element)
            elif name != "ruby-text":
                inner = self.styles.get(own.get("style-name", "")) if name == "span" else None
                self.inline(element, inner.over(style) if inner else style, spans, boxes)
            add(WHITESPACE.sub(" ", element.tail or ""))
