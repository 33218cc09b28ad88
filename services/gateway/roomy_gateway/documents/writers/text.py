"""Plain text: a paragraph a line, underlined headings, _italics_, and each note below its paragraph."""

import re
from collections.abc import Iterator
from itertools import count

from roomy_core.prose import Span
from roomy_gateway.documents.blocks import clean, one_line, styled
from roomy_gateway.documents.model import Manuscript
from roomy_gateway.documents.readers.text import rule_for
from roomy_gateway.documents.writers.outline import Break, Title, outline

_BLANK_LINES = re.compile(r"\n\s*\n")


def write_text(manuscript: Manuscript, separator: str) -> bytes:
    title = one_line(manuscript.title)
    chunks = ["\n".join((rule_for(title, "title"), title, rule_for(title, "title")))]
    numbers = count(1)
    for item in outline(manuscript):
        if isinstance(item, Title):
            rule = rule_for(item.text, "frame" if item.rank in ("prologue", "epilogue") else item.rank)
            chunks.append(("" if item.rank == "scene" else "\n") + f"{item.text}\n{rule}".lstrip())
        elif isinstance(item, Break):
            chunks.append(separator)
        else:
            chunks += (_BLANK_LINES.sub("\n", chunk) for chunk in _paragraph(item, numbers))
    return ("\n\n".join(chunks) + "\n").encode()


def _paragraph(spans: list[Span], numbers: Iterator[int]) -> list[str]:
    if len(spans) > 1:
        spans = clean(span if "note" in span else styled(span["text"], span.get("italic", False)) for span in spans)
    line, notes = "", []
    for at, span in enumerate(spans):
        text = span["text"]
        if "note" in span:
            text = next(mark for number in numbers if not any((mark := f"[{number}]") in s["text"] for s in spans))
            notes.append(f"{text} {span['note']}")
        elif span.get("italic") and (core := text.strip()):
            start = text.index(core)
            lead, trail = text[:start], text[start + len(core) :]
            after = trail or (spans[at + 1]["text"] if at + 1 < len(spans) else "")
            # Underscores inside a word, or next to others, would come back as text. The italics go instead.
            edges = (line[-1:] + lead)[-1:] + after[:1]
            if "_" not in core + edges and not any(map(str.isalnum, edges)):
                text = f"{lead}_{core}_{trail}"
        line += text
    return [line, *notes]
