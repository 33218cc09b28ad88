"""EPUB 2 and 3: the pages of the spine, in its order."""

import re
from collections import Counter

from roomy_core.prose import Span
from roomy_gateway.documents.blocks import Block, Source, footnote, one_line
from roomy_gateway.documents.readers.archive import Archive, Element, damaged, encrypted, local_name, resolve
from roomy_gateway.documents.readers.styles import Style
from roomy_gateway.documents.readers.xhtml import PageReader, css_classes, parse_page, semantics
from roomy_gateway.documents.structure.labels import read_label

_NOTE_TYPES = {"footnote", "endnote", "rearnote", "note"}
_NOTE_MARK = re.compile(r"\[\d{1,4}\]|\d{1,4}|[*†‡]{1,3}")


def read_epub(archive: Archive) -> Source:
    rootfile = archive.tree("META-INF/container.xml").find(".//{*}rootfile")
    if rootfile is None:
        raise damaged()
    path = resolve("", rootfile.get("full-path", ""))
    package = archive.tree(path)
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    paths = {key: resolve(path, item.get("href", "")) for key, item in items.items()}

    def having(attribute: str, value: str) -> list[str]:
        return [paths[key] for key, item in items.items() if value in item.get(attribute, "") and paths[key] in archive]

    order = [entry.get("idref") for entry in package.iterfind("{*}spine/{*}itemref")]
    if not set(order) <= items.keys():
        raise damaged()
    spine = list(dict.fromkeys(paths[key] for key in order if "image" not in items[key].get("media-type", "")))
    _refuse_drm(archive, spine)
    source = Source(title=_text(package.find(".//{*}title")), language=_text(package.find(".//{*}language")))
    classes: dict[str, Style] = {}
    for sheet in having("media-type", "css"):
        classes |= css_classes(archive.read(sheet).decode(errors="replace"))

    pages = {name: parse_page(archive.read(name, held=True)) for name in spine}
    notes = _Notes(pages, classes)
    starts: dict[tuple[str, str], Block] = {}
    for name, page in pages.items():
        reader = PageReader(classes, source.tally, notes.take, notes.bodies)
        blocks = reader.read(page)
        source.turn_page()
        _leave_matter(source, blocks)
        for block in blocks:
            if block.kind and not block.level:
                # A section without a heading gets an empty one, so that its first paragraph stays prose.
                source.add(Block([], "", kind=block.kind))
                block.kind = None
            source.add(block)
        for anchor, at in {"": 0, **reader.anchors}.items():
            if first := next((block for block in blocks[at : at + 5] if block.spans), None):
                starts[name, anchor] = first
    _headings_from_contents(
        source, starts, _contents(archive, having("properties", "nav"), having("media-type", "ncx"))
    )
    return source


def _text(element: Element | None) -> str:
    return "" if element is None else one_line("".join(element.itertext()))


def _refuse_drm(archive: Archive, spine: list[str]) -> None:
    """Fonts are often obfuscated in a book that is otherwise open."""
    if "META-INF/encryption.xml" in archive:
        locked = archive.tree("META-INF/encryption.xml").iter("{*}CipherReference")
        if not {resolve("", reference.get("URI", "")) for reference in locked}.isdisjoint(spine):
            raise encrypted()


def _leave_matter(source: Source, page: list[Block]) -> None:
    """A page that says nothing of itself must not run on as part of the title page or licence before it."""
    first = next((block for block in page if block.spans), None)
    if first and not (first.kind or first.level):
        opener = next((block for block in reversed(source.blocks[-200:]) if block.kind or block.level), None)
        if opener and opener.kind == "matter":
            long = sum(len(block.text) for block in page) > 3000
            first.kind = "chapter" if long else "prologue"


def _contents(archive: Archive, navigation: list[str], ncx: list[str]) -> list[tuple[str, str, int]]:
    """The book's own contents: target, title and depth."""
    entries = []
    if navigation:
        lists = [nav for nav in parse_page(archive.read(navigation[0])).iter("{*}nav") if "toc" in semantics(nav)]
        for link in lists[0].iter("{*}a") if lists else ():
            depth = sum(1 for _ in link.iterancestors("{*}li"))
            entries.append((navigation[0], link.get("href", ""), _text(link), depth))
    elif ncx:
        for point in parse_page(archive.read(ncx[0])).iter("{*}navPoint"):
            content, depth = point.find("{*}content"), 1 + sum(1 for _ in point.iterancestors("{*}navPoint"))
            target = "" if content is None else content.get("src", "")
            entries.append((ncx[0], target, _text(point.find("{*}navLabel")), depth))
    return [(f"{resolve(base, link)}#{link.partition('#')[2]}", title, depth) for base, link, title, depth in entries]


def _headings_from_contents(
    source: Source, starts: dict[tuple[str, str], Block], contents: list[tuple[str, str, int]]
) -> None:
    """Converters often set headings as plain paragraphs or pictures. Then only the contents know the chapters."""
    if len(contents) < 2 or sum(block.level > 0 for block in source.blocks) * 2 >= len(contents):
        return
    inserted: dict[Block, Block] = {}
    for target, title, depth in contents:
        name, _, anchor = target.rpartition("#")
        block = starts.get((name, anchor))
        if block is None or block.level:
            continue
        label = read_label(block.text)
        if block.text.casefold() == title.casefold() or (label and len(block.text) < 100):
            block.level = max(depth, 1)
        else:
            inserted[block] = Block.of([{"text": title}], max(depth, 1))
    source.blocks = [each for block in source.blocks for each in (inserted.get(block), block) if each]


class _Notes:
    """Links that are footnote marks, and the elements that hold their text."""

    def __init__(self, pages: dict[str, Element], classes: dict[str, Style]) -> None:
        self.classes = classes
        self.marks: dict[Element, Element] = {}
        self.bodies: set[Element] = set()
        self.backlinks: set[Element] = set()
        ids: dict[str, dict[str | None, Element]] = {}
        for name, page in pages.items():
            for link in page.iter("{*}a"):
                target, _, anchor = link.get("href", "").partition("#")
                if not anchor or link in self.backlinks or (target := resolve(name, target)) not in pages:
                    continue
                declared = "noteref" in semantics(link)
                if declared or _NOTE_MARK.fullmatch(_text(link)):
                    if target not in ids:
                        ids[target] = {element.get("id"): element for element in pages[target].iterfind(".//*[@id]")}
                    self.pair(link, ids[target].get(anchor), declared)

    def pair(self, link: Element, body: Element | None, declared: bool) -> None:
        while body is not None and local_name(body) in ("a", "span", "sup"):
            body = body.getparent()
        if body is None or body in self.bodies or local_name(body) not in ("p", "div", "li", "aside", "dd"):
            return
        if any(above is body or above in self.bodies for above in link.iterancestors()):
            return
        parent = link.getparent()
        own = {link.get("id"), link.get("name"), *(e.get("id") for e in (parent, link.getprevious()) if e is not None)}
        back = [
            a for a in body.iter("{*}a") if a.get("href", "").partition("#")[2] in own or "backlink" in semantics(a)
        ]
        # An undeclared note is known by its link back to the mark.
        if declared or back or not _NOTE_TYPES.isdisjoint(semantics(body)):
            self.marks[link] = body
            self.bodies.add(body)
            self.backlinks.update(back)

    def take(self, link: Element) -> Span | None:
        body = self.marks.get(link)
        if body is None:
            return None
        reader = PageReader(self.classes, Counter(), lambda _: None, self.backlinks)
        return footnote(block.text for block in reader.read(body))
