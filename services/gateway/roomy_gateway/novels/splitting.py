"""Dividing a scene's paragraphs at a place in its plain text."""

from roomy_core.errors import Invalid
from roomy_core.prose import Paragraph, Span, paragraph_text, plain_text


def split_at(paragraphs: list[Paragraph], offset: int) -> tuple[list[Paragraph], list[Paragraph]]:
    """`offset` counts code points of `plain_text`. A footnote at the cut stays with the words before it."""
    head, tail = paragraphs, []
    for index, paragraph in enumerate(paragraphs):
        length = len(paragraph_text(paragraph))
        if offset <= length + 1:
            left, right = _split_spans(paragraph["spans"], offset)
            head, tail = [*paragraphs[:index], *left], [*right, *paragraphs[index + 1 :]]
            break
        offset -= length + 2
    if not plain_text(head).strip() or not plain_text(tail).strip():
        raise Invalid("nothing_to_split", "Choose a place that has text both before and after it.")
    return head, tail


def _split_spans(spans: list[Span], offset: int) -> tuple[list[Paragraph], list[Paragraph]]:
    left: list[Span] = []
    right: list[Span] = []
    for span in spans:
        text = span["text"]
        if len(text) <= offset:
            left.append(span)
        elif offset <= 0:
            right.append(span)
        else:
            left.append({**span, "text": text[:offset]})
            right.append({**span, "text": text[offset:]})
        offset -= len(text)
    return _trimmed(left, -1), _trimmed(right, 0)


def _trimmed(spans: list[Span], edge: int) -> list[Paragraph]:
    if spans:
        text = spans[edge]["text"]
        spans[edge] = {**spans[edge], "text": text.rstrip() if edge else text.lstrip()}
    return [{"spans": spans}] if any(span["text"] or span.get("note") for span in spans) else []
