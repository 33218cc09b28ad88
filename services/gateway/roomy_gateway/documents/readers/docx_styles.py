"""Word's formatting properties, styles and automatic numbering."""

import re
from collections import defaultdict

from roomy_gateway.documents.readers.archive import Element, local_name
from roomy_gateway.documents.readers.styles import PLAIN, Style, inherited, number
from roomy_gateway.documents.structure.numbers import roman

_PLACEHOLDER = re.compile(r"%([1-9])")


def attribute(element: Element | None, name: str = "val") -> str | None:
    """In the element's own namespace, which differs between Transitional and Strict files."""
    if element is None:
        return None
    tag = str(element.tag)
    return element.get(tag[: tag.find("}") + 1] + name)


def _switch(element: Element | None) -> bool | None:
    return None if element is None else attribute(element) not in ("0", "false", "off")


def children(element: Element | None) -> dict[str, Element]:
    return {} if element is None else {local_name(child): child for child in element}


def run_style(properties: dict[str, Element]) -> Style:
    get = properties.get
    size = number(attribute(get("sz"))) / 2
    # Underlining is how a typed manuscript asks for italics.
    underlined = "u" in properties and attribute(get("u")) not in (None, "none") and "color" not in properties
    return Style(underlined or _switch(get("i")), _switch(get("b")), _switch(get("vanish")), size=size or None)


def paragraph_style(properties: dict[str, Element]) -> Style:
    get = properties.get
    outline = number(attribute(get("outlineLvl")), -1)
    numbering = children(get("numPr"))
    list_id = attribute(numbering.get("numId"))
    return Style(
        level=None if outline < 0 else outline + 1 if outline < 9 else 0,
        centred=attribute(get("jc")) == "center" if "jc" in properties else None,
        new_page=_switch(get("pageBreakBefore")),
        numbering=(list_id, attribute(numbering.get("ilvl")) or "0") if list_id else None,
    )


def read_styles(root: Element | None) -> dict[str, Style]:
    definitions = {}
    for element in () if root is None else root.iterfind("{*}style"):
        parts = children(element)
        style = paragraph_style(children(parts.get("pPr"))).over(run_style(children(parts.get("rPr"))))
        if attribute(element, "type") != "character":
            style = style.named(attribute(parts.get("name")) or "")
        definitions[attribute(element, "styleId") or ""] = (attribute(parts.get("basedOn")) or "\0", style)
    return inherited(definitions)


def style_named(styles: dict[str, Style], name: str | None) -> Style:
    """Some generators use "Heading1" without defining it."""
    if name and name not in styles:
        styles[name] = PLAIN.named(name)
    return styles[name] if name else PLAIN


class Numbering:
    """The text that Word puts before a paragraph: a chapter's number, or the dash it made of a line of dialogue."""

    def __init__(self, root: Element | None) -> None:
        self.levels: dict[str, dict[str, dict[str, Element]]] = {}
        self.counts: dict[str, dict[int, int]] = defaultdict(dict)
        if root is None:
            return
        abstract = {
            attribute(element, "abstractNumId"): {
                attribute(level, "ilvl") or "0": children(level) for level in element.iterfind("{*}lvl")
            }
            for element in root.iterfind("{*}abstractNum")
        }
        for element in root.iterfind("{*}num"):
            levels = abstract.get(attribute(element.find("{*}abstractNumId")), {})
            self.levels[attribute(element, "numId") or ""] = levels

    def next(self, list_id: str, depth: str) -> str:
        levels = self.levels.get(list_id, {})
        level = levels.get(depth, {})
        text, form = (attribute(level.get("lvlText")) or "")[:60], attribute(level.get("numFmt")) or ""
        if form in ("bullet", "none"):
            return f"{text} " if text in ("-", "–", "—") else ""
        own, counts = number(depth), self.counts[list_id]
        counts[own] = counts.get(own, number(attribute(level.get("start")), 1) - 1) + 1
        for deeper in [key for key in counts if key > own]:
            del counts[deeper]

        def spell(match: re.Match[str]) -> str:
            count = counts.get(int(match[1]) - 1, 1)
            spelling = attribute(levels.get(str(int(match[1]) - 1), {}).get("numFmt")) or ""
            if spelling.endswith("Letter"):
                return chr(ord("a" if spelling.startswith("lower") else "A") + (count - 1) % 26)
            return roman(count) if spelling.endswith("Roman") and count < 4000 else str(count)

        return f"{_PLACEHOLDER.sub(spell, text)} " if text else ""
