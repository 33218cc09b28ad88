"""Named styles, which DOCX and ODT both inherit and both name after their use."""

import re
from dataclasses import dataclass, fields, replace

from roomy_gateway.documents.blocks import Block, Role

_HEADING = re.compile(r"(?:heading|titolo|intestazione|titre|überschrift|título) ?([1-9])")
_CHAPTER = re.compile(r"(?:titolo (?:del )?)?(?:chapter|capitolo)(?: ?(?:title|heading|head|number|name))?")
_ROLES: dict[Role, re.Pattern[str]] = {
    "title": re.compile(r"title|titolo|book ?title"),
    "contents": re.compile(r"(?:toc|contents|sommario|indice) ?(?:\d+|heading)|titolo sommario"),
    "break": re.compile(r"scene ?(?:break|separator)|separator|separatore|horizontal line"),
}
_LARGE = 15  # points


@dataclass(frozen=True, slots=True)
class Style:
    """None means "as the parent has it"."""

    italic: bool | None = None
    bold: bool | None = None
    hidden: bool | None = None
    level: int | None = None
    role: Role | None = None
    centred: bool | None = None
    new_page: bool | None = None
    size: float | None = None
    numbering: tuple[str, str] | None = None

    def over(self, parent: "Style") -> "Style":
        own = {field.name: value for field in fields(self) if (value := getattr(self, field.name)) is not None}
        return replace(parent, **own)

    def named(self, name: str) -> "Style":
        """With what the name says, where the definition is silent."""
        name = name.lower()
        if role := next((role for role, pattern in _ROLES.items() if pattern.fullmatch(name)), None):
            return replace(self, role=role, level=0)
        if heading := _HEADING.fullmatch(name):
            return replace(self, level=self.level or int(heading[1]), role="")
        if name in ("subtitle", "sottotitolo"):
            return replace(self, level=0, role="")
        if _CHAPTER.fullmatch(name):
            return replace(self, level=self.level or 2, role="")
        return replace(self, role="") if self.level else self

    def apply(self, block: Block, size: float = 0) -> Block:
        block.level, block.role = self.level or 0, self.role or ""
        if block.role == "break" and len(block.text) > 40:
            block.role = ""  # prose that was typed on in the separator's style
        block.new_page = bool(self.new_page)
        block.prominent = bool(self.centred) or (size or self.size or 0) >= _LARGE
        return block


PLAIN = Style()


def inherited(definitions: dict[str, tuple[str, Style]]) -> dict[str, Style]:
    """Resolve styles given as name: (parent, own properties). A cycle or a very long chain ends the walk."""
    resolved = {}
    for name, (parent, style) in definitions.items():
        for _ in range(12):
            if parent not in definitions:
                break
            parent, above = definitions[parent]
            style = style.over(above)
        resolved[name] = style
    return resolved


def number(value: str | None, default: int = 0) -> int:
    return int(value) if value and value.isdecimal() and len(value) < 7 else default
