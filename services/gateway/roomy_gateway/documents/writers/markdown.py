"""CommonMark with footnotes, escaped so that prose stays prose in any reader."""

import json
import re

from roomy_core.prose import Span
from roomy_gateway.documents.blocks import one_line
from roomy_gateway.documents.model import Manuscript
from roomy_gateway.documents.readers.markdown import SCENE_MARK
from roomy_gateway.documents.structure.headings import named_rank
from roomy_gateway.documents.structure.labels import is_separator, read_label
from roomy_gateway.documents.writers.outline import Break, Title, outline

_SPECIAL = re.compile(r"[\\`*_\[\]<>~|{$^]|&(?=#?\w+;)")
_OPENS_BLOCK = re.compile(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[-+#=:])|\[\^\d+\](?=:))")
_RULE = re.compile(r"([*_-])(?: ?\1){2,}")
_BREAKS = {ord("\n"): "<br>", 0x2028: "&#8232;", 0x2029: "&#8233;"}


def write_markdown(manuscript: Manuscript, separator: str) -> bytes:
    title, language = (json.dumps(one_line(v), ensure_ascii=False) for v in (manuscript.title, manuscript.language))
    title = title.replace("<", "\\u003c")
    chunks = [f"---\ntitle: {title}\nlang: {language}\ngenerator: Roomy\n---"]
    notes: list[str] = []
    for item in outline(manuscript):
        if isinstance(item, Title):
            chunks.append(_heading(item))
        elif isinstance(item, Break):
            chunks.append(separator if _RULE.fullmatch(separator) else f"{plain_line(separator)} {SCENE_MARK}")
        else:
            chunks.append(_line(_inline(item, notes)))
    chunks += (f"[^{number}]: {plain_line(note)}" for number, note in enumerate(notes, 1))
    return ("\n\n".join(chunks) + "\n").encode()


def plain_line(text: str) -> str:
    """A line that every reader shows as this very text."""
    return _line(_escape(text))


def _heading(title: Title) -> str:
    implied = title.rank in ("part", "scene") or (title.text and named_rank(read_label(title.text)) == title.rank)
    words = _escape(title.text).replace("#", "\\#")
    return " ".join(filter(None, ("#" * title.level, words, "" if implied else f"<!-- {title.rank} -->")))


def _escape(text: str) -> str:
    text = _SPECIAL.sub(r"\\\g<0>", text)
    return text.translate(_BREAKS) if "\n" in text or "\u2028" in text or "\u2029" in text else text


def _line(text: str) -> str:
    """Keep the start of a paragraph from opening a list, a heading or a scene break."""
    if is_separator(text) and "\\" not in text:
        return "".join(char if char in "* " else f"&#{ord(char)};" for char in text)
    return _OPENS_BLOCK.sub(r"\g<0>\\", text)


def _inline(spans: list[Span], notes: list[str]) -> str:
    pieces = []
    for at, span in enumerate(spans):
        text = _escape(span["text"])
        if "note" in span:
            notes.append(span["note"])
            text = f"[^{len(notes)}]"
        elif _is_emphasised(span):
            pieces.append(_emphasis(text, span, spans[at - 1] if at else None, spans[at + 1 : at + 2]))
            continue
        pieces.append(text)
    return "".join(pieces)


def _is_emphasised(span: Span) -> bool:
    return bool(span.get("italic") or span.get("bold"))


def _emphasis(text: str, span: Span, before: Span | None, after: list[Span]) -> str:
    """Asterisks where every reader takes them as meant, and tags where they would touch a word or a space."""
    neighbours = [*after, before] if before else after
    outside = (before["text"][-1:] if before else "") + (after[0]["text"][:1] if after else "")
    clear_ends = (text[0].isalnum() or text[0] in "«“\"‘'") and (text[-1].isalnum() or text[-1] in ".,;:!?…»”\"’'")
    if clear_ends and not any(map(_is_emphasised, neighbours)) and all(c in " .,;:!?…«»“”\"‘’'()—" for c in outside):
        marks = "*" * (span.get("italic", False) + 2 * span.get("bold", False))
        return f"{marks}{text}{marks}"
    text = f"<em>{text}</em>" if span.get("italic") else text
    return f"<strong>{text}</strong>" if span.get("bold") else text
