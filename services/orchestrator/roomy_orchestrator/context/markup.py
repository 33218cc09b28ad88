"""The form in which the author's text is shown to a model: inside tags that it cannot close."""

import re
from collections import Counter
from collections.abc import Iterable

from roomy_core.text import estimate_tokens
from roomy_orchestrator.context.inquiry import Sources
from roomy_orchestrator.context.manuscript import Chapter, Passage
from roomy_orchestrator.search.passages import best_break

Omitted = Counter[str]

TAG_TOKENS = 12
"""What a section's two tags cost at most."""

# Anything shaped like a tag, so that the callers' own tags and a model's control tokens are covered too.
_TAG = re.compile(r"<(?=\s*/|[a-zA-Z|])")


def section(tag: str, text: str) -> str:
    return f"<{tag}>\n{_TAG.sub('‹', text)}\n</{tag}>" if text else ""


def joined(parts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, parts))


def shortened(text: str, tokens: int) -> str:
    """The text, or as much of its start as fits, up to a pause."""
    if estimate_tokens(text) <= tokens:
        return text
    kept = text.encode()[: max(0, 3 * tokens - 9)].decode(errors="ignore")
    return kept and kept[: best_break(kept, len(kept) * 3 // 4, len(kept))].rstrip() + " …"


def heading(chapter: Chapter) -> str:
    outline = chapter.outline
    name = f"Chapter {outline.number}" if outline.number else outline.kind.capitalize()
    title = shortened(outline.title, 80)
    return f"{name}: {title}" if title and title.casefold() != name.casefold() else name


def passages_text(passages: Iterable[Passage]) -> str:
    """In story order, each after its marker, under its chapter's heading."""
    lines = []
    previous = None
    for passage in sorted(passages, key=lambda each: each.number):
        if previous is None or previous.chapter is not passage.chapter:
            lines.append(f"# {heading(passage.chapter)}")
        elif previous.number + 1 < passage.number:
            lines.append("[…]")
        elif previous.scene is not passage.scene:
            lines.append("* * *")
        lines.append(f"[{passage.marker}] {passage_body(passage)}")
        previous = passage
    return "\n".join(lines)


def sources_of(passages: Iterable[Passage]) -> Sources:
    return {passage.marker: [passage.scene.id, passage.start, passage.end] for passage in passages}


def passage_body(passage: Passage) -> str:
    return passage.text.replace("\n\n", "\n")


def passage_tokens(passage: Passage) -> int:
    """With its marker and a line between passages."""
    return estimate_tokens(passage_body(passage)) + 6
