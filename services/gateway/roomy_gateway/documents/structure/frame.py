"""What surrounds the story: the title, the title page, and Project Gutenberg's header and licence."""

import re

from roomy_gateway.documents.blocks import Block, ends_sentence
from roomy_gateway.documents.structure.candidates import looks_like_title
from roomy_gateway.documents.structure.labels import Label

_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG")
_END = re.compile(r"(?:\*\*\* ?)?END OF (?:TH(?:E|IS) )?PROJECT GUTENBERG", re.IGNORECASE)
_TITLE_FIELD = re.compile(r"^(?:Title|Titolo): *(\S.{0,200})$", re.MULTILINE)
_IMPRINT = re.compile(
    r"©|copyright|\bisbn\b|all rights reserved|diritti (?:sono )?riservati|^produced by|work of fiction"
    r"|opera di fantasia|proprietà letteraria|\btip\. ",
    re.IGNORECASE,
)
_SHORT_MATTER = re.compile(
    r"\b(?:edition|edizione|first published|printed in|finito di stampare)\b|^the text is"
    r"|^(?:dedicat|in memor|alla memoria)"
    r"|^(?:a|ad|ai|alle|per|to|for) (?:\w+ ){0,5}\w+,\s(?:who|whose|che|with|con|without|senza)\b",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"(?:by|di|un romanzo di|a novel by)\b", re.IGNORECASE)
_CONTACT = re.compile(r"@|\d{3}|\b(?:words|parole|battute)\b")


def split_licence(blocks: list[Block]) -> tuple[list[Block], list[Block], list[Block]]:
    """The header, the book and the licence."""
    start = next((at + 1 for at, block in enumerate(blocks[:60]) if _START.search(block.text)), 0)
    tail = range(max(start, len(blocks) - 600), len(blocks))
    end = next((at for at in tail if _END.match(blocks[at].text)), len(blocks))
    if start and end < len(blocks) and blocks[end - 1].level and "GUTENBERG" in blocks[end - 1].text.upper():
        end -= 1
    return blocks[:start], blocks[start:end], blocks[end:]


def title_field(blocks: list[Block]) -> str:
    return next((match[1] for block in blocks[:20] if (match := _TITLE_FIELD.search(block.text))), "")


def title_heading(blocks: list[Block], labels: dict[Block, Label], declared: str) -> Block | None:
    """The first heading, if it names the book and not a chapter."""
    headings = [(at, block) for at, block in enumerate(blocks) if block.level and not block.role]
    if not headings or headings[0][0] > 10:
        return None
    (at, first), others = headings[0], headings[1:]
    label = labels.get(first)
    if (label and label.kind != "number") or first.kind not in (None, "matter"):
        return None
    chapters_follow = others or sum(other.kind in ("chapter", "number") for other in labels.values()) > 1
    if not chapters_follow or label:
        return None
    if first.text.casefold() == declared.casefold() and (not others or others[0][0] - at < 15):
        return first
    if all(block.level > first.level for _, block in others):
        return first
    next_at, following = others[0]
    only_title_page = next_at - at < 6 and start_of_prose(blocks[at:next_at]) == next_at - at
    opens = following in labels and (labels[following].number or 1) == 1
    return first if only_title_page and following.level <= first.level and (opens or next_at == at + 1) else None


def start_of_prose(opening: list[Block]) -> int:
    """Where the title page ends, in the text before the first heading. In doubt it is story, which Chat reads."""
    start = None  # of the latest run of short sentences, which belong to the story if it follows them
    for at, block in enumerate(opening):
        text = block.text
        if block.role == "title" or _IMPRINT.search(text[:1000]) or (len(text) < 200 and _SHORT_MATTER.search(text)):
            start = None
            continue
        sentence = ends_sentence(text) and not text.isupper()
        if len(text) > 300 or (sentence and (at == 0 or len(text.split()) >= 8)):
            return at if start is None else start
        start = (start or at) if sentence else None
    return len(opening)


def title_line(page: list[Block]) -> str:
    """The title on a title page: the line above "by …", or else the first that is not an address."""
    lines = [line.strip() for block in page[:20] for line in block.text.split("\n")]
    for above, line in zip(lines, lines[1:], strict=False):  # noqa: RUF007
        if _BYLINE.match(line) and looks_like_title(above):
            return above
    addressed = any(_CONTACT.search(line) for line in lines[1:5]) and any("@" in line for line in lines)
    return lines[0] if lines and not addressed and looks_like_title(lines[0]) else ""
