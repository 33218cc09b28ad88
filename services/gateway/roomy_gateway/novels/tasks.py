"""The work on whole books that `offload` runs. Each task imports only what it needs, since it starts a process."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import orjson

from roomy_gateway.documents.model import Chapter, Manuscript, Scene
from roomy_gateway.novels.packed import Packed, pack

CHUNK_BYTES = 256 * 1024


def _read_upload(items: Iterator[Any]) -> Packed:
    from roomy_gateway.documents.reading import read_manuscript

    name = next(items)
    return pack(read_manuscript(b"".join(iter(items.__next__, b"")), name))


def read_book(items: Iterator[Any]) -> Iterator[object]:
    """From an upload, to the book without its chapters, then each chapter."""
    book = _read_upload(items)
    yield replace(book, chapters=())
    yield from book.chapters


def read_draft(items: Iterator[Any]) -> Iterator[object]:
    """From an upload and the stored chapters, to the changes, then each planned chapter."""
    from roomy_gateway.novels.draft_plan import plan_draft

    book = _read_upload(items)
    changes, planned = plan_draft(list(items), book)
    yield changes
    yield from planned


def replace_in_book(items: Iterator[Any]) -> Iterator[object]:
    """From the order and the stored chapters, to each scene that changes."""
    from roomy_gateway.novels.replacing import rewrite

    yield from rewrite(next(items), (scene for chapter in items for scene in chapter.scenes))


def write_book(items: Iterator[Any]) -> Iterator[object]:
    """From the options and the stored chapters, to the file's size, then its bytes in pieces."""
    from roomy_gateway.documents.writing import write_manuscript

    title, language, kind, separator = next(items)
    chapters = [
        Chapter(each.title, [Scene(orjson.loads(s.paragraphs), s.title) for s in each.scenes], each.kind, each.part)
        for each in items
    ]
    data = write_manuscript(Manuscript(title, chapters, language), kind, separator=separator)
    yield len(data)
    for start in range(0, len(data), CHUNK_BYTES):
        yield data[start : start + CHUNK_BYTES]
