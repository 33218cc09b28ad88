"""What a file is, by its content, and whether its name agrees."""

from roomy_core.errors import Invalid
from roomy_gateway.documents.readers.archive import Archive, damaged, encrypted

_NAMES = {"docx": "a Word document", "odt": "an OpenDocument text", "epub": "an EPUB book", "txt": "plain text"}
_EXTENSIONS = {"docx": "docx", "docm": "docx", "dotx": "docx", "odt": "odt", "ott": "odt", "epub": "epub"}
_EXTENSIONS |= {"txt": "txt", "text": "txt", "md": "md", "markdown": "md", "mdown": "md", "mmd": "md"}
_SAVE_AS = "Open it in a word processor, save it as DOCX and import that."
_UNREADABLE = {
    "doc": f"an old Word document (.doc). {_SAVE_AS}",
    "rtf": f"Rich Text (.rtf). {_SAVE_AS}",
    "html": f"a web page. {_SAVE_AS}",
    "fodt": f"a flat OpenDocument file. {_SAVE_AS}",
    "pdf": "a PDF, which does not keep paragraphs. Import the document that it was made from, as DOCX or ODT.",
    "pages": "a Pages document. In Pages choose File > Export To > Word, and import that.",
    "scriv": "a Scrivener project. In Scrivener choose File > Compile, for Word (.docx), and import that.",
    "gdoc": "a link to Google Docs. There choose File > Download > Microsoft Word, and import that.",
    "mobi": "a Kindle book. Import the EPUB or DOCX that it was made from.",
    "zip": "an archive or a document of another kind. Import one DOCX, ODT, EPUB, Markdown or text file.",
    "png": "a picture. Import a DOCX, ODT, EPUB, Markdown or text file.",
}
_SYNONYMS = {"htm": "html", "xhtml": "html", "scrivx": "scriv", "azw": "mobi", "azw3": "mobi", "jpg": "png"}
_SIGNATURES = {b"%PDF-": "pdf", b"{\\rtf": "rtf", b"\x89PNG": "png", b"\xff\xd8\xff": "png"}
_SIGNATURES |= {b"<!DOCTYPE html": "html", b"<!doctype html": "html", b"<html": "html", b"\x1f\x8b": "zip"}
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def identify(data: bytes, extension: str) -> tuple[str, Archive | None]:
    """The format, with its container if it has one. An unknown extension leaves it to the content."""
    named = _EXTENSIONS.get(extension)
    if data.startswith(_COMPOUND_FILE):
        raise encrypted() if "EncryptedPackage".encode("utf-16-le") in data else _unreadable("doc")
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise _unreadable(kind)
    archive = Archive(data) if data.startswith((b"PK\x03\x04", b"PK\x05\x06")) else None
    actual = _packaged(archive) if archive else "txt"
    foreign = _SYNONYMS.get(extension, extension)
    if foreign in _UNREADABLE and not archive:
        raise _unreadable(foreign)
    if named == "md" and not archive:
        return "md", None
    if named not in (None, actual) or foreign in _UNREADABLE:
        if not archive and b"\x00" in data[:4096] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
            raise damaged()
        raise Invalid(
            "wrong_extension",
            f"This file is named .{extension}, but it is {_NAMES[actual]}. Rename it to .{actual} and import it again.",
        )
    return actual, archive


def _packaged(archive: Archive) -> str:
    if "META-INF/container.xml" in archive:
        return "epub"
    if "content.xml" in archive and ("mimetype" not in archive or b".text" in archive.read("mimetype")):
        return "odt"
    if any(name.startswith("word/") for name in archive):
        return "docx"
    if any(name.endswith(".iwa") or name == "index.zip" for name in archive):
        raise _unreadable("pages")
    if any(name.endswith(".scrivx") for name in archive):
        raise _unreadable("scriv")
    raise _unreadable("zip")


def _unreadable(kind: str) -> Invalid:
    return Invalid("unsupported_format", f"Roomy cannot import this file: it is {_UNREADABLE[kind]}")
