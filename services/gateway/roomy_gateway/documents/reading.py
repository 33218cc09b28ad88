"""From an uploaded file to a manuscript."""

import re
from pathlib import PurePath

import charset_normalizer

from roomy_core.errors import Invalid
from roomy_gateway.documents.model import Chapter, Manuscript, Scene

_HEADING = re.compile(r"#* ?((?:chapter|capitolo) \w+.{0,80}|[IVXL]+\.)", re.IGNORECASE)


def read_manuscript(data: bytes, filename: str) -> Manuscript:
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None or "\0" in str(match):
        raise Invalid("not_text", "This file is not text. Save the manuscript as DOCX or as UTF-8 text.")
    chapters: list[Chapter] = []
    for block in re.split(r"\n\s*\n", str(match)):
        text = " ".join(block.split())
        heading = _HEADING.fullmatch(text)
        if heading or (text and not chapters):
            chapters.append(Chapter(heading[1] if heading else "", [Scene([])]))
        if text == "* * *":
            chapters[-1].scenes.append(Scene([]))
        elif text and not heading:
            chapters[-1].scenes[-1].paragraphs.append({"spans": [{"text": text}]})
    if not chapters:
        raise Invalid("empty_file", "This file holds no text.")
    return Manuscript(PurePath(filename).stem, chapters)
