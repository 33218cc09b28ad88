"""From a manuscript to a file."""

from typing import Literal

from roomy_core.errors import Invalid
from roomy_core.prose import plain_text
from roomy_gateway.documents.model import Manuscript

Format = Literal["txt", "md", "docx"]

MEDIA_TYPES: dict[Format, str] = {
    "txt": "text/plain; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def write_manuscript(manuscript: Manuscript, format: Format, *, separator: str = "* * *") -> bytes:  # noqa: A002
    if format != "txt":
        raise Invalid("unsupported_format", "Export as plain text.")
    blocks = [manuscript.title]
    for chapter in manuscript.chapters:
        blocks += [chapter.title, f"\n\n{separator}\n\n".join(plain_text(s.paragraphs) for s in chapter.scenes)]
    return "\n\n".join(blocks).encode()
