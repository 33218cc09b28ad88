"""Contents lists, which repeat every heading and would double the chapters."""

import re
from collections import Counter

from roomy_gateway.documents.blocks import Block, ends_sentence
from roomy_gateway.documents.structure.labels import Label, read_label

_PAGE_NUMBER = re.compile(r"(?:\.\.|…|\t|  |\bpag?\.|\bp\.) ?\d{1,4}$", re.IGNORECASE)
_NUMBERED_ROW = re.compile(r"(?:[IVXLC]+|\d+)\.? .{1,400} \d{1,4}")


def contents_entries(blocks: list[Block], labels: dict[Block, Label]) -> set[Block]:
    """The blocks that belong to a contents list, with its heading."""
    found = {block for block in blocks if block.role == "contents"}
    occurrences = Counter(_key(block, labels) for block in labels)
    lines = Counter[str]()
    index = 0
    while index < len(blocks):
        block, end = blocks[index], index
        label = labels.get(block)
        if block in found or label is None:
            pass
        elif label.kind == "contents" and not label.title:
            end = _end_of_list(blocks, index + 1, labels)
            lines = lines or Counter(_words(each) for each in blocks if len(each.text) <= 120)
            # Short lines after the last sure entry may be a dedication, or verse.
            while end > index + 1 and not _is_sure(blocks[end - 1], labels, lines):
                end -= 1
            following = blocks[index + 1] if index + 1 < len(blocks) else None
            # An inventory in the story may stand under the same word, but its lines lead nowhere.
            listed = end - index > 2 and any(_leads(each, labels, lines) for each in blocks[index + 1 : end])
            if listed or following is None or following in found or following.level:
                found.update(blocks[index:end])
        elif not block.level:
            end = _end_of_list(blocks, index, labels, labelled=True)
            run = blocks[index:end]
            repeated = sum(occurrences[_key(entry, labels)] > 1 for entry in run if labels[entry].kind != "number")
            titled = sum(occurrences[_key(entry, labels)] > 1 for entry in run if labels[entry].title)
            if len(run) >= 3 and (repeated >= len(run) * 0.8 or (titled == len(run) and index < 50)):
                found.update(run)
        index = max(end, index + 1)
    return found


def _key(block: Block, labels: dict[Block, Label]) -> object:
    label = labels.get(block)
    if label is None:
        return _words(block)
    return "chapter" if label.kind == "number" else label.kind, label.number


def _words(block: Block) -> str:
    return block.text.rstrip("0123456789. \t…").casefold()


def _is_sure(block: Block, labels: dict[Block, Label], lines: Counter[str]) -> bool:
    return block.text[-1:].isdigit() or _leads(block, labels, lines)


def _leads(block: Block, labels: dict[Block, Label], lines: Counter[str]) -> bool:
    """Whether an entry names a chapter or a page, or is repeated as a heading."""
    last = block.text.rpartition("\n")[2]
    numbered = block in labels or read_label(last) is not None or _PAGE_NUMBER.search(last[-16:]) is not None
    return numbered or bool(block.role) or lines[_words(block)] > 1


def _is_entry(block: Block, label: Label | None) -> bool:
    text = block.text
    if block.role == "break":
        return not text
    if block.level or block.kind or block.role not in ("", "contents"):
        return False
    if _NUMBERED_ROW.fullmatch(text):
        return True
    if label:
        return label.kind != "matter" or block.gap < 3
    if _PAGE_NUMBER.search(text[-16:]):
        return True
    lines = text.split("\n")
    return all(len(line) <= 80 for line in lines) and sum(map(ends_sentence, lines)) * 2 < len(lines)


def _end_of_list(blocks: list[Block], start: int, labels: dict[Block, Label], *, labelled: bool = False) -> int:
    first = _key(blocks[start], labels) if start < len(blocks) else None
    end = start
    while end < len(blocks) and _is_entry(blocks[end], labels.get(blocks[end])):
        if labelled and blocks[end] not in labels:
            break
        if end > start and _key(blocks[end], labels) == first:
            return _before_parts(blocks, start, end, labels)
        end += 1
    if end == len(blocks) or blocks[end].level or blocks[end].kind:
        return end
    # The list ran into prose, so its last lines may be the heading of that prose.
    for index in range(end - 1, max(start, end - 4) - 1, -1):
        if _PAGE_NUMBER.search(blocks[index].text[-16:]):
            break
        if label := labels.get(blocks[index]):
            return _before_parts(blocks, start, index, labels) if (label.number or 0) <= 1 else end
    return end


def _before_parts(blocks: list[Block], start: int, end: int, labels: dict[Block, Label]) -> int:
    label = labels.get(blocks[end - 1]) if end > start else None
    return end - 1 if label and label.kind == "part" and label.number == 1 else end
