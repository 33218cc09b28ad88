"""From a manuscript to a file."""

from typing import Literal

from roomy_gateway.documents.blocks import one_line
from roomy_gateway.documents.model import Manuscript
from roomy_gateway.documents.writers.docx import write_docx
from roomy_gateway.documents.writers.markdown import write_markdown
from roomy_gateway.documents.writers.text import write_text

Format = Literal["txt", "md", "docx"]


def write_manuscript(manuscript: Manuscript, format: Format, *, separator: str = "* * *") -> bytes:  # noqa: A002
    """`separator` stands between scenes, on one line of at most 40 characters."""
    writer = {"txt": write_text, "md": write_markdown, "docx": write_docx}[format]
    return writer(manuscript, one_line(separator)[:40].strip() or "* * *")
