"""Paragraphs that an author ended with Shift+Enter, or that came so from a web page or a phone."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from roomy_core.prose import Span
from roomy_gateway.documents.blocks import Block, ends_sentence
from roomy_gateway.documents.structure.labels import LONGEST_HEADING, is_separator, read_label

_LONGEST_VERSE = 150  # characters


def split_soft_breaks(block: Block) -> Iterator[Block]:
    """The paragraphs within one. Verse, addresses and headings of two lines stay whole."""
    short = len(block.text) <= LONGEST_HEADING
    if "\n" not in block.text or block.role or (short and block.level):
        yield block
        return
    lines = [line.strip() for line in block.text.split("\n")]
    prose = any(len(line) > _LONGEST_VERSE and ends_sentence(line) for line in lines)
    alone = [is_separator(line) or _is_heading(line) for line in lines]
    if not prose and not (any(alone) and any(map(ends_sentence, lines[1:] if alone[0] else lines))):
        yield block
        return
    # Among prose every line is a paragraph, but for a sentence that runs on.
    cuts = [
        alone[at] or alone[at + 1] or not after or not line or (prose and ends_sentence(line))
        for at, (line, after) in enumerate(pairwise(lines))
    ]
    for at, piece in enumerate(filter(lambda piece: piece.spans, map(Block.of, _cut(block.spans, iter(cuts))))):
        yield piece if at else replace(block, spans=piece.spans, text=piece.text)


def _is_heading(line: str) -> bool:
    label = read_label(line) if len(line) <= 90 else None
    return label is not None and label.kind in ("part", "chapter", "prologue", "epilogue") and not line[0].islower()


def _cut(spans: list[Span], cuts: Iterator[bool]) -> Iterator[list[Span]]:
    """`cuts` says, for each line break, whether a paragraph ends there."""
    piece: list[Span] = []
    for span in spans:
        first, *others = span["text"].split("\n")
        piece.append({**span, "text": first})
        for line in others:
            if next(cuts):
                yield piece
                piece = []
            piece.append({**span, "text": f"\n{line}"})
    yield piece
