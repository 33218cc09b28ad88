"""A scene's text as it is stored: paragraphs of styled spans. Markdown would damage prose."""

import re
from collections.abc import Iterable
from typing import NotRequired

from typing_extensions import TypedDict

# The Italian publishers' page: 30 lines of 60 characters.
CARTELLA = 1800
_IDEOGRAPH = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


class Span(TypedDict):
    """A stretch of text in one style. A footnote is a span with empty text, at the place of its mark."""

    text: str
    italic: NotRequired[bool]
    bold: NotRequired[bool]
    note: NotRequired[str]


class Paragraph(TypedDict):
    spans: list[Span]


# Inside a reply, spans would inherit the setting that describes every key as always present.
Paragraph.__pydantic_config__ = {"json_schema_serialization_defaults_required": False}  # type: ignore[attr-defined]


def paragraph_text(paragraph: Paragraph) -> str:
    return "".join(span["text"] for span in paragraph["spans"])


def plain_text(paragraphs: Iterable[Paragraph]) -> str:
    """The text that search, prompts and offsets refer to. Offsets count code points."""
    return "\n\n".join(map(paragraph_text, paragraphs))


def tidy(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    """One form for one text, so that equal prose compares equal: no empty span, and no two neighbours in one style."""
    result: list[Paragraph] = []
    for paragraph in paragraphs:
        spans: list[Span] = []
        for span in paragraph["spans"]:
            if text := span["text"]:
                if spans and spans[-1]["text"] and _style(spans[-1]) == _style(span):
                    spans[-1]["text"] += text
                else:
                    spans.append({"text": text})
                    if span.get("italic"):
                        spans[-1]["italic"] = True
                    if span.get("bold"):
                        spans[-1]["bold"] = True
            if note := span.get("note"):
                spans.append({"text": "", "note": note})
        result.append({"spans": spans})
    return result


def _style(span: Span) -> tuple[bool, bool]:
    return span.get("italic", False), span.get("bold", False)


def count_words(text: str) -> int:
    """As word processors count: whatever stands between spaces, and each Chinese or Japanese character."""
    spaced, ideographs = (text, 0) if text.isascii() else _IDEOGRAPH.subn(" ", text)
    return len(spaced.split()) + ideographs


def count_characters(text: str) -> int:
    """With spaces and without line ends, as publishers count."""
    return len(text) - text.count("\n")


def count_cartelle(characters: int) -> float:
    return round(characters / CARTELLA, 1)
