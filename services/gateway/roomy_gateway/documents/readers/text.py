"""Plain text."""

import re
from collections.abc import Iterable

from roomy_gateway.documents.blocks import Block, Source
from roomy_gateway.documents.readers.inline import no_notes, plain_spans
from roomy_gateway.documents.readers.lines import Layout, Passage, decode, passages
from roomy_gateway.documents.structure.headings import named_rank
from roomy_gateway.documents.structure.labels import read_label

# Where # is typed with Option, the space after it easily comes out as a no-break one.
HASHES = re.compile(r"(#{1,6})[ \t\xa0]+(?=[^\s#])")
_NOTE = re.compile(r"\[(\d{1,6})\]:? (.+)|\[(?:Footnote|Nota) (\d{1,6}): (.+)\]", re.DOTALL)
_MARK = re.compile(r"\[(\d{1,6})\]")

# How an export underlines its headings. The title has a rule above it too, which marks the file as Roomy's.
RULES = {"title": "=", "part": "#", "chapter": "=", "frame": "~", "matter": ".", "scene": "-"}


def rule_for(title: str, name: str) -> str:
    return RULES[name] * (min(max(len(title), 4), 72) if title else 73)


def read_text(data: bytes) -> Source:
    text = decode(data)
    source = Source(typeset=False)
    head = [line.rstrip() for line in text[:2000].lstrip().split("\n", 4)[:4]]
    source.exported = len(head) == 4 and head[0] == head[2] == rule_for(head[1], "title") and not head[3]
    lines = text.split("\n")
    if source.exported:
        chunks = re.split(r"\n{2,}", "\n".join(line.rstrip(" \t") for line in lines).strip())
        found = [Passage(chunk, 1) for chunk in chunks[1:]]
        source.title = head[1]
    else:
        found = list(passages(underlined_to_hashes(lines), Layout.of(lines), lambda line: bool(HASHES.match(line))))
    notes, definitions = _notes(found)
    started = in_part = False
    for at, passage in enumerate(found):
        if at in definitions:
            continue
        block = _underlined(passage.text, started, in_part) if source.exported else None
        if block:
            started |= block.kind == "chapter"
            in_part = block.level == 1 and not block.kind if block.level == 1 else in_part
        else:
            hashes = None if source.exported else HASHES.match(passage.text)
            words = passage.text[hashes.end() :].rstrip("# ") if hashes else passage.text
            spans = plain_spans(words, notes[at].get if at in notes else no_notes)
            block = Block.of(spans, len(hashes[1]) if hashes else 0)
        block.gap, block.new_page = passage.gap, passage.new_page
        source.add(block)
    return source


def underlined_to_hashes(lines: list[str]) -> list[str]:
    """Rewrite underlined headings. Dashes count only at the line's own length: others are a scene break."""
    for at in [at for at, line in enumerate(lines) if line.startswith(("===", "---")) and at]:
        rule, title = lines[at].rstrip(), lines[at - 1].strip()
        if rule.strip(rule[0]) or not any(map(str.isalnum, title)) or (at > 1 and lines[at - 2].strip(" =")):
            continue
        fits = abs(len(rule) - len(title)) <= 1 and not title.endswith(".")
        if not title.startswith("#") and (fits or (rule[0] == "=" and len(title) <= 80 and title[-1] not in ".»”")):
            lines[at - 1], lines[at] = ("# " if rule[0] == "=" else "## ") + title, ""
    return lines


def _underlined(text: str, started: bool, in_part: bool) -> Block | None:
    title, _, rule = text.rpartition("\n")
    name = next((name for name in RULES if name != "title" and rule == rule_for(title, name)), None)
    if name is None or "\n" in title:
        return None
    block = Block.of([{"text": title}], {"part": 1, "scene": 3}.get(name, 2 if in_part else 1))
    if name == "chapter":
        block.kind = "chapter"
    elif name == "matter":
        block.kind, block.level = "matter", 1
    elif name == "frame":
        named = named_rank(read_label(title))
        block.kind = "prologue" if named == "prologue" or (named != "epilogue" and not started) else "epilogue"
        block.level = 1 if block.kind == "epilogue" else block.level
    return block


def _notes(found: Iterable[Passage]) -> tuple[dict[int, dict[str, str]], set[int]]:
    """Pair each "[1] text" with the latest "[1]" above it: the notes by passage, and the passages that were notes."""
    waiting: dict[str, int] = {}
    notes: dict[int, dict[str, str]] = {}
    definitions = set()
    for at, passage in enumerate(found):
        if "[" not in passage.text:
            continue
        note = _NOTE.fullmatch(passage.text)
        if note and (name := note[1] or note[3]) in waiting:
            notes.setdefault(waiting.pop(name), {})[name] = note[2] or note[4]
            definitions.add(at)
        else:
            waiting |= dict.fromkeys(_MARK.findall(passage.text), at)
    return notes, definitions
