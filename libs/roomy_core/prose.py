"""A scene's text as it is stored: paragraphs of styled spans. Markdown would damage prose."""

from collections.abc import Iterable
from typing import NotRequired

from typing_extensions import TypedDict


class Span(TypedDict):
    """A stretch of text in one style. A footnote is a span with empty text, at the place of its mark."""

    text: str
    italic: NotRequired[bool]
    bold: NotRequired[bool]
    note: NotRequired[str]


class Paragraph(TypedDict):
    spans: list[Span]


def paragraph_text(paragraph: Paragraph) -> str:
    return "".join(span["text"] for span in paragraph["spans"])


def plain_text(paragraphs: Iterable[Paragraph]) -> str:
    """The text that search, prompts and offsets refer to. Offsets count code points."""
    return "\n\n".join(map(paragraph_text, paragraphs))
