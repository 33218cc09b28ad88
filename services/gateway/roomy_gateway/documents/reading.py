"""From an uploaded file to a manuscript."""

from pathlib import PureWindowsPath

from roomy_core.errors import Invalid
from roomy_gateway.documents.blocks import Source, one_line
from roomy_gateway.documents.model import Manuscript
from roomy_gateway.documents.readers.docx import read_docx
from roomy_gateway.documents.readers.epub import read_epub
from roomy_gateway.documents.readers.formats import identify
from roomy_gateway.documents.readers.markdown import read_markdown
from roomy_gateway.documents.readers.odt import read_odt
from roomy_gateway.documents.readers.text import read_text
from roomy_gateway.documents.structure.assembly import assemble


def read_manuscript(data: bytes, filename: str) -> Manuscript:
    """Raises Invalid or TooLarge, with the cause and the fix. It keeps a core busy: call it off the event loop."""
    path = PureWindowsPath(filename)  # it knows both kinds of slash
    source = _read(data, path.suffix[1:].strip().lower()) if data else Source()
    manuscript = assemble(source, one_line(path.stem.replace("_", " ")) or "Untitled")
    if not manuscript.chapters:
        raise Invalid("empty_file", "This file holds no text. Check that it is the right one, and that it was saved.")
    return manuscript


def _read(data: bytes, extension: str) -> Source:
    kind, archive = identify(data, extension)
    if archive is None:
        return read_markdown(data) if kind == "md" else read_text(data)
    return {"docx": read_docx, "odt": read_odt, "epub": read_epub}[kind](archive)
