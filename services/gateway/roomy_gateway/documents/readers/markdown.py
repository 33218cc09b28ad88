"""Markdown as novelists write it: a dash opens dialogue, an indent opens a paragraph, and neither is markup."""

import json
import re
from collections import defaultdict, deque
from dataclasses import replace
from itertools import chain
from typing import get_args

from roomy_gateway.documents.blocks import Block, Source, one_line
from roomy_gateway.documents.model import ChapterKind
from roomy_gateway.documents.readers.inline import markdown_spans
from roomy_gateway.documents.readers.lines import Layout, decode, passages
from roomy_gateway.documents.readers.text import HASHES, underlined_to_hashes
from roomy_gateway.documents.structure.labels import is_separator, read_label

_FIELD = re.compile(r"([A-Za-z][\w-]{0,40}):(?: +(.*))?")
_DEFINITION = re.compile(r"\[\^([^\[\]\s]{1,50})\]: ?(.*)")
_FENCE = re.compile(r":::+(?: .*)?|```\w*|\\(?:newpage|pagebreak)|</?(?:div|center|section)\b[^<>]*>")
_QUOTE = re.compile(r"(?: {0,3}>(?: |$))+")
_ATTRIBUTES = re.compile(r"\{[-#.][^{}]*\}$")
_CONTENTS_ENTRY = re.compile(r"(?:[-*+] +|\d+\. +)?\[[^\[\]]+\]\(#[^()]*\)(?:\{[^{}]*\})?")
_LEFT_BY_CONVERTERS = re.compile(
    r"`[^`]{0,500}+`\{=\w+\}|^```\{=\w+\}\n[^`]{0,5000}+```$"  # pandoc's raw markup
    r"|^\[[^\[\]^\n]{1,50}\]: <?(?:data|https?):\S+$"  # a link's target, or a whole picture from Google Docs
    r"|^\\$",
    re.MULTILINE,
)
_EM_DASH = re.compile(r"(?<![-\\])---(?!-)")
_TIGHT_HEADING = re.compile(r"^(#{1,6})(\w.*)", re.MULTILINE)
_KINDS: dict[str, ChapterKind] = {f"<!-- {kind} -->": kind for kind in get_args(ChapterKind)}
SCENE_MARK = "<!-- scene -->"
_MARKS = (*_KINDS, SCENE_MARK)


def read_markdown(data: bytes) -> Source:
    source = Source(typeset=False)
    lines = _without_comments(decode(data), source).split("\n")
    lines = _without_front_matter(lines, source)
    if not source.exported:
        lines = _without_dialects("\n".join(lines)).split("\n")
    lines, definitions = _without_notes(lines)
    # Chapters pasted together each have their own note 1, so a mark takes the next note of its name.
    notes: dict[str, deque[str]] = defaultdict(deque)
    for name, text in definitions:
        notes[name].append(Block.of(markdown_spans(text)).text)

    def note(name: str) -> str | None:
        return notes[name].popleft() if notes.get(name) else None

    layout = Layout.of(lines)
    if layout.spaced and not layout.wrapped:  # a sentence a line: Markdown joins them
        layout = replace(layout, wrapped=True, width=0)
    for passage in passages(underlined_to_hashes(lines), layout, _stands_alone):
        text = passage.text
        mark = next((mark for mark in _MARKS if text.endswith(mark)), "") if text.endswith("-->") else ""
        text = text.removesuffix(mark)
        hashes = HASHES.match(passage.text)
        rule = not hashes and "\\" not in text and is_separator(text)
        text = text if source.exported or "---" not in text else _EM_DASH.sub("—", text)
        if mark == SCENE_MARK or rule or text in ("<hr>", "<hr/>", "<hr />"):
            block = Block.of([], role="break")
        elif hashes:
            words = _ATTRIBUTES.sub("", text[hashes.end() :].rstrip()).rstrip()
            words = words.rstrip("#") if words.rstrip("#").endswith(" ") else words
            block = Block.of(markdown_spans(words, note, source.tally), len(hashes[1]))
            block.kind = _KINDS.get(mark)
        else:
            block = Block.of(markdown_spans(text, note, source.tally))
            block.role = "prose" if source.exported else "contents" if _CONTENTS_ENTRY.fullmatch(text) else ""
        block.gap = passage.gap
        source.add(block)
    for unused in chain(*notes.values()):
        source.add(Block.of([{"text": unused}], role="prose"))
    return source


def _stands_alone(line: str) -> bool:
    return bool(HASHES.match(line) or _CONTENTS_ENTRY.fullmatch(line))


def _without_dialects(text: str) -> str:
    def heading(match: re.Match[str]) -> str:
        label = read_label(match[2])
        return f"{match[1]} {match[2]}" if label and label.kind != "number" else match[0]

    return _TIGHT_HEADING.sub(heading, _LEFT_BY_CONVERTERS.sub("", text))


def _without_comments(text: str, source: Source) -> str:
    kept, at = [], 0
    while (start := text.find("<!--", at)) >= 0 and (end := text.find("-->", start)) >= 0:
        end += 3
        if text[start - 1 : start] == "\\":
            kept.append(text[at : start + 4])
            end = start + 4
        elif text[start:end] in _MARKS:
            kept.append(text[at:end])
        else:
            kept.append(text[at:start])
            source.tally["comments_skipped"] += 1
        at = end
    return "".join([*kept, text[at:]])


def _without_front_matter(lines: list[str], source: Source) -> list[str]:
    head = [line.rstrip() for line in lines[:100]]
    start = next((at for at, line in enumerate(head) if line), 0)
    end = next((at for at in range(start + 1, len(head)) if head[at] in ("---", "...")), 0)
    body = [line for line in head[start + 1 : end] if line and not line.startswith((" ", "- ", "#"))]
    matches = [_FIELD.fullmatch(line) for line in body]
    if head[start] != "---" or not matches or not all(matches):
        return lines
    fields = {match[1].lower(): _scalar(match[2] or "") for match in matches if match}
    source.title = fields.get("title") or fields.get("titolo", "")
    source.language = fields.get("lang") or fields.get("language", "")
    source.exported = fields.get("generator") == "Roomy"
    return lines[end + 1 :]


def _scalar(value: str) -> str:
    try:
        value = json.loads(value) if value.startswith('"') else value.strip("'|>").replace("''", "'")
    except ValueError:
        value = value.strip('"')
    return one_line(value)


def _without_notes(lines: list[str]) -> tuple[list[str], list[tuple[str, str]]]:
    """Take out footnote definitions, and the marks of quotations and containers."""
    kept: list[str] = []
    notes: list[tuple[str, list[str]]] = []
    note: list[str] | None = None
    blank = False
    for line in lines:
        if definition := _DEFINITION.match(line):
            note = [definition[2].strip()]
            notes.append((definition[1], note))
        elif note is not None and line.strip() and (line.startswith("    ") or not (blank or line.startswith("#"))):
            note.append(("\n" if blank else " ") + line.strip())
        else:
            note = None if line.strip() else note
            quote = _QUOTE.match(line)
            kept.append("" if _FENCE.fullmatch(line) else line[quote.end() :] if quote else line)
        blank = not line.strip()
    return kept, [(name, "".join(pieces)) for name, pieces in notes]
