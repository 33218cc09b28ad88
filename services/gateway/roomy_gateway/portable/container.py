"""The ZIP file around the records: its manifest, its limits, and reading its lines."""

import io
import re
import zipfile
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any, cast

import orjson

from roomy_core.errors import Invalid, TooLarge
from roomy_core.limits import UNPACKED_BYTES, UPLOAD_BYTES
from roomy_gateway.portable.records import OF_A_NOVEL, Part

FORMAT, VERSION = "roomy-portable-workspace", 1
MANIFEST = "roomy-workspace.json"
# Room for a novel of the greatest length in a single scene.
LINE_BYTES = 64 << 20
NOVELS = 1000
_DIRECTORY_BYTES = 8 << 20
_FILE = re.compile(rf"specialists\.jsonl|novels/([1-9][0-9]{{0,3}})/(?:{'|'.join(p.name for p in OF_A_NOVEL)})\.jsonl")
_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError, OverflowError)


def path_of(part: Part, novel: int | None) -> str:
    return f"novels/{novel}/{part.name}.jsonl" if novel else f"{part.name}.jsonl"


def damaged(reason: str) -> Invalid:
    return Invalid("damaged_archive", f"This archive is damaged, so nothing was imported. {reason}.", reason=reason)


def too_large(excess: str) -> TooLarge:
    remedy = "Export the novels one at a time, or have the operator raise ROOMY_ARCHIVE_MEGABYTES."
    return TooLarge("archive_too_large", f"The archive {excess}. {remedy}")


@dataclass(frozen=True)
class Limits:
    """Export and import obey the same ones, so that what one writes the other reads."""

    megabytes: int

    def check(self, *, packed: int = 0, unpacked: int = 0, novels: int = 0) -> None:
        if packed > self.megabytes << 20:
            raise too_large(f"is larger than {self.megabytes} MB")
        if unpacked > (most := self.megabytes * (UNPACKED_BYTES // UPLOAD_BYTES)) << 20:
            raise too_large(f"unpacks to more than {most} MB")
        if novels > NOVELS:
            raise TooLarge("archive_too_large", f"An archive may hold {NOVELS:,} novels. Export them one at a time.")


def check_line(line: bytes, path: str) -> None:
    if len(line) > LINE_BYTES:
        raise TooLarge("archive_too_large", f"A record in {path} is larger than {LINE_BYTES >> 20} MB.")


class _Guarded:
    """`zipfile` reads the list of entries in one piece, and makes an object of each before it can be counted."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def read(self, size: int = -1) -> bytes:
        if size > _DIRECTORY_BYTES:
            raise TooLarge("archive_too_large", "The archive holds more files than any workspace has.")
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


class Archive:
    """Opening it reads only the list of entries and the manifest. No entry's name ever reaches the file system."""

    def __init__(self, file: IO[bytes], limits: Limits) -> None:
        limits.check(packed=file.seek(0, io.SEEK_END))
        try:
            self._zip = zipfile.ZipFile(cast(IO[bytes], _Guarded(file)))
        except _BROKEN:
            file.seek(0)
            raise (damaged("It is cut short or garbled") if file.read(2) == b"PK" else _not_an_archive()) from None
        # zipfile never gives more than an entry declares.
        self.unpacked_bytes = sum(entry.file_size for entry in self._zip.infolist())
        limits.check(unpacked=self.unpacked_bytes)
        self._entries = _beside_the_manifest(self._zip.infolist())
        with self._open(MANIFEST) as manifest:
            self._counts = _counts(manifest.read(_DIRECTORY_BYTES // 2))
        if odd := self._counts.keys() ^ {name for name in self._entries if name.endswith(".jsonl")}:
            where = "is missing" if min(odd) in self._counts else f"is not listed in {MANIFEST}"
            raise damaged(f"{min(odd)[:100]!r} {where}")
        self.novels = sorted({int(name.split("/")[1]) for name in self._counts if "/" in name})
        limits.check(novels=len(self.novels))

    def lines(self, path: str) -> Iterator[tuple[int, bytes]]:
        if path not in self._counts:
            return
        count = 0
        with self._open(path) as file:
            for number, raw in enumerate(iter(lambda: file.readline(LINE_BYTES + 1), b""), 1):
                check_line(raw, path)
                if line := raw.removeprefix(BOM_UTF8).strip():
                    count += 1
                    yield number, line
        if count != self._counts[path]:
            raise damaged(f"{path} holds {count:,} records, and {MANIFEST} says {self._counts[path]:,}")

    def fingerprint(self, path: str) -> tuple[int, int]:
        """A file's length and CRC-32."""
        entry = self._entries.get(path)
        return (entry.file_size, entry.CRC) if entry else (0, 0)

    @contextmanager
    def _open(self, path: str) -> Iterator[IO[bytes]]:
        entry = self._entries[path]
        if entry.flag_bits & 1:
            raise Invalid("encrypted_archive", "This archive has a password. Zip it again without one.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged("Only the usual ZIP compression, Deflate, can be read")
        try:
            with io.BufferedReader(cast(io.RawIOBase, self._zip.open(entry)), 1 << 18) as file:
                yield file
        except _BROKEN:
            raise damaged(f"{path} cannot be unpacked, or fails its checksum") from None


def _not_an_archive() -> Invalid:
    detail = "This file is not a Portable Workspace. To add a manuscript, import it as a novel instead."
    return Invalid("not_an_archive", detail)


def _beside_the_manifest(entries: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """Zipping again may add a folder around everything, backslashes, and macOS's hidden twins of each file."""
    named = [(entry.filename.replace("\\", "/"), entry) for entry in entries]
    roots = [name.removesuffix(MANIFEST) for name, _ in named if name.rpartition("/")[2] == MANIFEST]
    if not roots:
        raise _not_an_archive()
    if len(roots) > 1:
        raise damaged("It holds more than one workspace")
    inside = [
        (name.removeprefix(roots[0]), entry)
        for name, entry in named
        if name.startswith(roots[0]) and not name.rpartition("/")[2].startswith(".")
    ]
    if len(dict(inside)) < len(inside):
        raise damaged("Two of its files have the same name")
    return dict(inside)


def _counts(content: bytes) -> dict[str, int]:
    try:
        manifest = orjson.loads(content.removeprefix(BOM_UTF8))
    except orjson.JSONDecodeError:
        raise damaged(f"{MANIFEST} is not JSON in UTF-8") from None
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise _not_an_archive()
    version, files = manifest.get("version"), manifest.get("files")
    if type(version) is int and version > VERSION:
        detail = f"This archive is in format {version}, and this Roomy reads formats up to {VERSION}. Upgrade Roomy."
        raise Invalid("newer_archive", detail)
    if version != VERSION or not isinstance(files, dict):
        raise damaged(f"{MANIFEST} has no valid `version` or `files`")
    for name, count in files.items():
        if not _FILE.fullmatch(name) or type(count) is not int:
            raise damaged(f"{MANIFEST} lists {name[:100]!r}, which is no file of this format, or has no count")
    return files
