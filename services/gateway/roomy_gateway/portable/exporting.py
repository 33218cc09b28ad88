"""Writes an archive from one moment of a workspace, a batch of rows at a time."""

import asyncio
import zipfile
import zlib
from collections.abc import AsyncIterator, Sequence
from contextlib import ExitStack
from functools import cache
from typing import IO, Any

import orjson
import sqlalchemy as sa

from roomy_core.db import Tx, select
from roomy_core.tables.manuscript import novels
from roomy_core.tables.schema import now
from roomy_gateway.novels.create import BATCH_BYTES, BATCH_ROWS
from roomy_gateway.portable.container import FORMAT, MANIFEST, VERSION, Limits, check_line, path_of
from roomy_gateway.portable.records import OF_A_NOVEL, PARTS, Part
from roomy_gateway.portable.records.chat import SPECIALISTS

# Sorted keys make equal content equal bytes, whichever database it comes from.
_CANONICAL = orjson.OPT_SORT_KEYS | orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE
_SIZES_AT_ONCE = 5000
_BY_TABLE = {part.table: part for part in PARTS.values()}


@cache
def _queries(name: str) -> tuple[sa.Executable, sa.Executable]:
    """One for the next ids with their rows' sizes, and one for the rows."""
    part = PARTS[name]
    table, columns = part.table, [part.table.c[field] for field in part.fields]
    texts = (sa.cast(each, sa.Text) for each in columns if isinstance(each.type, sa.Text | sa.JSON))
    size: Any = sum((sa.func.coalesce(sa.func.length(text), 0) for text in texts), sa.literal_column("0"))
    sizes = select(table, table.c.id, size).where(_in_the_novel(part), table.c.id > sa.bindparam("after"))
    rows = select(table, *columns).where(table.c.id.in_(sa.bindparam("ids", expanding=True)))
    return sizes.order_by(table.c.id).limit(_SIZES_AT_ONCE), rows.order_by(table.c.id)


def _in_the_novel(part: Part) -> sa.ColumnElement[bool]:
    columns = part.table.c
    if part.table is novels or "novel_id" in columns:
        return (columns.get("novel_id", columns.id) == sa.bindparam("novel")) & columns[part.only_with].is_not(None)
    for field, parent in part.parents.items():
        # Not IN, with which SQLite would collect and sort all the remaining rows for each page.
        return (
            select(parent, parent.c.id).where(parent.c.id == columns[field], _in_the_novel(_BY_TABLE[parent])).exists()
        )
    return sa.true()


async def _lines(tx: Tx, part: Part, novel_id: str | None) -> AsyncIterator[list[bytes]]:
    sizes, rows = _queries(part.name)
    after = ""
    while page := await tx.all(sizes, novel=novel_id, after=after):
        after, ids, weight = page[-1].id, [], 0
        for row_id, size in page:
            ids.append(row_id)
            weight += size
            if weight > BATCH_BYTES or len(ids) == BATCH_ROWS or row_id == after:
                found = await tx.all(rows, ids=ids)
                yield [orjson.dumps(dict(zip(part.fields, row, strict=True)), option=_CANONICAL) for row in found]
                ids, weight = [], 0
        if len(page) < _SIZES_AT_ONCE:
            return


async def fingerprint(tx: Tx, part: Part, novel_id: str) -> tuple[int, int]:
    """The length and CRC-32 that this file would have in an archive."""
    size = crc = 0
    async for lines in _lines(tx, part, novel_id):
        content = b"".join(lines)
        size, crc = size + len(content), zlib.crc32(content, crc)
    return size, crc


async def write_archive(tx: Tx, novel_ids: Sequence[str], target: IO[bytes], limits: Limits) -> None:
    limits.check(novels=len(novel_ids))
    files: list[tuple[Part, Any, Any]] = [(SPECIALISTS, None, None)]
    files += [(part, number, novel_id) for number, novel_id in enumerate(novel_ids, 1) for part in OF_A_NOVEL]
    counts: dict[str, int] = {}
    unpacked = 0
    with zipfile.ZipFile(target, "w") as archive:
        for part, number, novel_id in files:
            path = path_of(part, number)
            with ExitStack() as stack:
                async for lines in _lines(tx, part, novel_id):
                    if path not in counts:
                        entry = stack.enter_context(archive.open(_entry(path), "w", force_zip64=limits.megabytes > 400))
                    counts[path] = counts.get(path, 0) + len(lines)
                    check_line(max(lines, key=len), path)
                    unpacked += await asyncio.to_thread(entry.write, b"".join(lines))
                    limits.check(packed=target.tell(), unpacked=unpacked)
        about = {"format": FORMAT, "version": VERSION, "exported_at": now(), "files": counts}
        manifest = orjson.dumps(about, option=orjson.OPT_INDENT_2 | orjson.OPT_UTC_Z)
        archive.writestr(_entry(MANIFEST), manifest)
    limits.check(packed=target.tell(), unpacked=unpacked + len(manifest))


def _entry(path: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(path, now().timetuple()[:6])
    entry.compress_type = zipfile.ZIP_DEFLATED
    return entry
