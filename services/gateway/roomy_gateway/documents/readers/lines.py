"""From bytes to lines, and from lines to paragraphs, for plain text and Markdown."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import charset_normalizer

from roomy_core import limits
from roomy_core.errors import Invalid
from roomy_gateway.documents.blocks import check_size, ends_sentence, words_up_to_limit
from roomy_gateway.documents.structure.labels import is_separator, read_label

_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SPEECH = (*'—–«“"', "- ", "<<", "* ", "+ ")


def decode(data: bytes) -> str:
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    text = str(match or "")
    if match is None or "\x00" in text or len(_CONTROLS.findall(text, 0, 10_000)) > 3 + min(len(text), 10_000) // 100:
        raise Invalid(
            "not_text",
            "This file holds binary data (such as NUL characters), or text in an encoding that Roomy cannot read. "
            "Save the manuscript as DOCX, or as text in UTF-8.",
        )
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\u2029", "\n\n").replace("\u2028", "\n").replace("\x0b", "\n").replace("\ufeff", "")
    line_ends = text.count("\n")
    # For a quick refusal. A paragraph takes at least a line, and usually a blank one as well.
    check_size(words_up_to_limit(text) if text.count(" ") + line_ends > limits.NOVEL_WORDS else 0, line_ends // 3)
    return text


@dataclass(slots=True)
class Passage:
    """A paragraph's lines, joined, and the number of blank lines above it."""

    text: str
    gap: int
    new_page: bool = False


@dataclass(frozen=True)
class Layout:
    wrapped: bool  # lines are broken to fit a width
    spaced: bool  # blank lines, not line ends, divide paragraphs
    width: int

    @classmethod
    def of(cls, lines: list[str]) -> "Layout":
        sample = [line.strip() for line in lines[len(lines) // 4 if len(lines) > 4000 else 0 :][:3000]]
        lengths = sorted(len(line) for line in sample if line) or [0]
        width = lengths[len(lengths) * 9 // 10]
        full = [a for a, b in pairwise(sample) if b and len(a) >= max(width * 0.6, 1) and not a.startswith("#")]
        wrapped = width <= 200 and sum(not ends_sentence(line) for line in full) > len(full) * 0.4
        ends = [b for a, b in pairwise(sample) if ends_sentence(a) and (not wrapped or len(a) < width * 0.8)]
        return cls(wrapped, ends.count("") * 2 >= len(ends), width)


def passages(lines: list[str], layout: Layout, stands_alone: Callable[[str], bool]) -> Iterator[Passage]:
    pieces: list[str] = []
    previous, indent, gap, alone = "", 0, 0, False
    passage = Passage("", 0)
    for at, raw in enumerate(lines):
        line = raw.strip()
        if not line:
            gap += 1
            if "\f" in raw:
                gap += 2
            continue
        own_indent = len(raw) - len(raw.lstrip())
        joint = None if gap or alone or not pieces else _joint(previous, line, own_indent > indent, layout)
        alone = stands_alone(line) or (not line[0].isalnum() and is_separator(line))
        if not alone and (joint != " " or ends_sentence(previous)):
            following = lines[at + 1].strip() if at + 1 < len(lines) else ""
            alone = bool(following or joint) and _is_heading(line, following, layout, joint is None)
        if joint is None or alone:
            if pieces:
                passage.text = "".join(pieces)
                yield passage
            passage, pieces = Passage("", gap, "\f" in raw), []
        elif previous.endswith("\\") and joint == "\n":
            pieces[-1] = previous[:-1] + joint
        else:
            pieces.append("\n" if lines[at - 1].endswith("  ") and not (layout.wrapped and layout.width) else joint)
        pieces.append(line)
        previous, indent, gap = line, own_indent, 0
    if pieces:
        passage.text = "".join(pieces)
        yield passage


def _is_heading(line: str, following: str, layout: Layout, first: bool) -> bool:
    """Whether a line that touches others is a heading, and not the start of a wrapped sentence."""
    label = read_label(line.strip("*_")) if len(line) <= 120 else None
    if label is None or (line[0].islower() and (label.title or ends_sentence(line) or following[:1].islower())):
        return False
    if label.kind == "number" and not first and layout.spaced:
        return len(line) < layout.width * 0.6 and bool(label.title) and not following[:1].islower()
    return not label.title or not (following[:1].islower() or (layout.wrapped and len(line) > layout.width * 0.85 > 45))


def _joint(previous: str, line: str, indented: bool, layout: Layout) -> str | None:
    """What joins two lines that touch; None if the second starts a paragraph."""
    if previous.endswith("\\") and not previous.endswith("\\\\"):
        return "\n"
    ended = ends_sentence(previous) or previous.endswith(":")
    if not layout.wrapped:
        return " " if not ended and line[0].islower() else None
    room = layout.width - len(previous) - len(line.partition(" ")[0])
    if ended and not line[0].islower():
        if not layout.spaced and (indented or room > layout.width * 0.12 or line.startswith(_SPEECH)):
            return None
        if line.startswith(_SPEECH) and (room > layout.width * 0.2 or previous.startswith(line[:2])):
            return None
    if room > layout.width * 0.4 and (layout.width >= 50 or not line[0].islower()):
        return "\n" if layout.spaced else " " if line[0].islower() else None  # verse, an address
    return " "
