"""A manuscript as a Word document, with Word's own heading styles and real footnotes."""

from roomy_gateway.documents.blocks import one_line
from roomy_gateway.documents.model import Manuscript
from roomy_gateway.documents.readers.docx import BOOKMARK
from roomy_gateway.documents.structure.labels import is_separator
from roomy_gateway.documents.writers.outline import Break, Title, outline
from roomy_gateway.documents.writers.wordml import StyleId, WordDocument

_HEADINGS: dict[int, StyleId] = {1: "Heading1", 2: "Heading2", 3: "Heading3"}


def write_docx(manuscript: Manuscript, separator: str) -> bytes:
    title = one_line(manuscript.title)
    document = WordDocument(title, manuscript.language)
    document.paragraph(document.runs([{"text": title}]), style="Title")
    for item in outline(manuscript):
        if isinstance(item, Title):
            mark = document.bookmark(BOOKMARK + item.rank)
            document.paragraph(mark, document.runs([{"text": item.text}]), style=_HEADINGS[item.level])
        elif isinstance(item, Break):
            document.paragraph(document.runs([{"text": separator}]), style="SceneBreak")
        else:
            ambiguous = is_separator("".join(span["text"] for span in item))
            document.paragraph(document.bookmark(BOOKMARK + "prose") if ambiguous else "", document.runs(item))
    return document.save()
