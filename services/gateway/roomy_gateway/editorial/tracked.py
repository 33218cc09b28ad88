"""A proposed version as a Word document with tracked changes."""

from collections.abc import Iterator, Sequence
from typing import Literal

from roomy_core.editorial.diff import Segment
from roomy_core.prose import Span
from roomy_gateway.documents.writers.wordml import WordDocument

Mark = Literal["ins", "del"] | None
Item = tuple[Mark, list[Span] | None]
"""Spans, or the end of a paragraph."""

_AUTHOR = "Roomy"


def write_tracked(title: str, language: str, scenes: Sequence[Sequence[Segment]]) -> bytes:
    document = WordDocument(title, language)
    for index, segments in enumerate(scenes):
        if index:
            document.paragraph(document.runs([{"text": "* * *"}]), style="SceneBreak")
        pending: list[str] = []
        for block in _blocks(segments):
            for mark, spans in _replaced_whole(block) if _joins_before_a_note(block) else block:
                if spans is None:
                    document.paragraph(*pending, mark=mark, author=_AUTHOR)
                    pending = []
                elif mark:
                    pending.append((document.inserted if mark == "ins" else document.deleted)(spans, _AUTHOR))
                else:
                    pending.append(document.runs(spans))
    return document.save()


def _blocks(segments: Sequence[Segment]) -> Iterator[list[Item]]:
    """The stretches that end where a paragraph ends in both texts."""
    block: list[Item] = []
    for segment in segments:
        old, new = segment["old"], segment["new"]
        mark: Mark
        for mark, stretch in [(None, old)] if new is None else [("del", old), ("ins", new)]:  # type: ignore[assignment]
            for index, paragraph in enumerate(stretch):
                if index:
                    block.append((mark, None))
                    if mark is None:
                        yield block
                        block = []
                if paragraph["spans"]:
                    block.append((mark, paragraph["spans"]))
    yield [*block, (None, None)]


def _joins_before_a_note(block: list[Item]) -> bool:
    """When pandoc joins two paragraphs, it moves the first one's text into a footnote of the second."""
    seen: set[Mark] = set()
    joined = False
    for mark, spans in block:
        if spans is None:
            joined |= bool(seen - {mark})
        elif joined and any("note" in span for span in spans):
            return True
        else:
            seen.add(mark)
    return False


def _replaced_whole(block: list[Item]) -> list[Item]:
    old: list[Item] = [("del", spans) for mark, spans in block if mark != "ins"]
    new: list[Item] = [("ins", spans) for mark, spans in block if mark != "del"]
    return old + new
