"""The ZIP container of DOCX, ODT and EPUB, and the XML inside it, read within bounds."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from lxml import etree

from roomy_core import limits
from roomy_core.errors import Invalid, TooLarge

Element = etree._Element
# In XML text, each of these counts as one space.
WHITESPACE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")

# A tree costs some hundred bytes a tag, however few bytes the tag took, so size alone does not bound memory.
_TAGS_IN_MEMORY = 3_000_000
_TAGS = 40_000_000
_ENTRIES = 50_000
_CHUNK = 1 << 18
_SAFE: dict[str, Any] = {"resolve_entities": False, "no_network": True, "remove_comments": True, "remove_pis": True}
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError, OverflowError)


def damaged() -> Invalid:
    return Invalid(
        "damaged_file",
        "This file is damaged or incomplete. Open it in the program that wrote it, save a new copy and import that.",
    )


def encrypted() -> Invalid:
    return Invalid(
        "encrypted_file", "This file is encrypted, by a password or by DRM. Save a copy without it and import that."
    )


def _too_large(what: str) -> TooLarge:
    return TooLarge("unpacked_too_large", f"This file {what}. Remove its pictures or split it into volumes.")


def local_name(element: Element) -> str:
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def resolve(base: str, reference: str) -> str:
    """The entry that a link in the entry `base` points to."""
    path = unquote(reference.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), path)).lstrip("/") if path else base


def parse_xml(data: bytes) -> Element:
    root: Element = etree.fromstring(data.lstrip(), etree.XMLParser(**_SAFE))
    return root


class Archive:
    def __init__(self, data: bytes) -> None:
        if data.count(b"PK\x01\x02") > _ENTRIES:
            raise _too_large(f"holds more than {_ENTRIES:,} files")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _BROKEN as error:
            raise damaged() from error
        entries = self._zip.infolist()
        if any(entry.flag_bits & 1 for entry in entries):
            raise encrypted()
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in entries}
        self._bytes = self._tags = 0
        # zipfile never gives more than an entry declares, so the declared sizes can be trusted.
        self._check(sum(entry.file_size for entry in entries), 0)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def read(self, name: str, *, held: bool = False) -> bytes:
        """With `held`, the caller still has in memory all that it read before."""
        chunks, start = [], 0 if held else self._tags
        for chunk in self._chunks(name):
            self._check(0, self._tags - start)
            chunks.append(chunk)
        return b"".join(chunks)

    def tree(self, name: str) -> Element:
        try:
            return parse_xml(self.read(name))
        except etree.XMLSyntaxError as error:
            raise damaged() from error

    def stream(self, name: str, tag: str) -> Iterator[Element]:
        """Each outermost element with this tag, dropped from memory once the caller has seen it."""
        parser = etree.XMLPullParser(("end",), tag=tag, **_SAFE)
        freed = self._tags
        try:
            for chunk in self._chunks(name):
                self._check(0, self._tags - freed)
                parser.feed(chunk)
                for _, element in parser.read_events():
                    assert isinstance(element, Element)
                    parent = element.getparent()
                    if parent is not None and next(element.iterancestors(tag), None) is None:
                        yield element
                        element.clear()
                        while element.getprevious() is not None:
                            del parent[0]
                        freed = self._tags
            parser.close()
        except etree.XMLSyntaxError as error:
            raise damaged() from error

    def _chunks(self, name: str) -> Iterator[bytes]:
        entry = self._entries.get(name.lower())
        if entry is None or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged()
        try:
            with self._zip.open(entry) as file:
                while chunk := file.read(_CHUNK):
                    self._bytes += len(chunk)
                    self._tags += chunk.count(b"<")
                    self._check(self._bytes, 0)
                    yield chunk
        except _BROKEN as error:
            raise damaged() from error

    def _check(self, size: int, tags_held: int) -> None:
        if size > limits.UNPACKED_BYTES:
            raise _too_large(f"unpacks to more than {limits.UNPACKED_BYTES >> 20} MB")
        if tags_held > _TAGS_IN_MEMORY or self._tags > _TAGS:
            raise _too_large(f"holds too much markup ({_TAGS_IN_MEMORY:,} tags in one piece, or {_TAGS:,} in all)")
