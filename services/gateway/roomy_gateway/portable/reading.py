"""Turns an archive into batches of rows, or refuses it. It runs in a process of its own, before any transaction."""

import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryFile
from typing import Any

import orjson
from pydantic import ValidationError

from roomy_core.errors import Invalid
from roomy_core.specialists import builtin
from roomy_gateway.chat.specialists import RESERVED
from roomy_gateway.novels.create import BATCH_BYTES, BATCH_ROWS
from roomy_gateway.portable.container import Archive, Limits, damaged, path_of
from roomy_gateway.portable.records import OF_A_NOVEL, PARTS, Part
from roomy_gateway.portable.records.base import LARGEST, UUID
from roomy_gateway.portable.records.chat import SPECIALISTS
from roomy_gateway.portable.rules import Broken, NovelRules, Row, require
from roomy_gateway.shapes import refuse_unstorable

_UUID = re.compile(UUID)
_COPY = {"en": "copy", "it": "copia"}
_MOST_SPECIALISTS = 1000

Batch = tuple[str, list[Row]]


@dataclass(frozen=True)
class Destination:
    """What becomes of one of the archive's novels."""

    novel_id: str
    # `added`; `copied`, beside a novel from the same source; or `unchanged`, which is checked but not stored.
    outcome: str


def read_archive(items: Iterator[Any]) -> Iterator[Batch]:
    """Takes the limits, a destination for each novel's number, and the upload in pieces, after its name."""
    limits: Limits = next(items)
    plan: dict[int, Destination] = next(items)
    next(items)
    with TemporaryFile() as file:
        file.writelines(items)
        archive = Archive(file, limits)
        for number, destination in plan.items():
            for batch in _batches(_novel(archive, number, destination)):
                if destination.outcome != "unchanged":
                    yield batch
        yield SPECIALISTS.name, _specialists(archive)


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        field = ".".join(map(str, first["loc"]))[:100]
        cause = (
            "it is not one whole JSON object in UTF-8"
            if first["type"] == "json_invalid"
            else f"`{field}`: {first['msg']}"
        )
        raise damaged(f"In {place}, {cause}") from None
    except Broken as error:
        raise damaged(f"In {place}, {error}") from None


def records(archive: Archive, part: Part, novel: int | None) -> Iterator[tuple[str, int, Row]]:
    """Each valid record, after its place and its size."""
    path = path_of(part, novel)
    for number, line in archive.lines(path):
        with _at(place := f"{path}, line {number}"):
            row = part.shape.validate_json(line, strict=True)
            if b"\\u0000" in line:
                try:
                    refuse_unstorable(orjson.loads(line))
                except Invalid:
                    raise Broken("a text holds a NUL character") from None
        yield place, len(line), row


def _novel(archive: Archive, number: int, destination: Destination) -> Iterator[tuple[str, Row, int]]:
    copy = destination.outcome == "copied"
    rename = _renamer() if copy else str
    rules = NovelRules(destination.novel_id, former_id=rename)
    for part in OF_A_NOVEL:
        for place, size, row in records(archive, part, number):
            with _at(place):
                row = _renamed(row, "", rename)
                if copy and part.name == "novel":
                    row["title"] = f"{row['title'][:490]} ({_COPY.get(row['language'], _COPY['en'])})"
                yield from ((name, each, size) for name, each in rules.admit(part, row))
    with _at(f"novels/{number}"):
        yield from ((name, each, 0) for name, each in rules.finish())


def _renamer() -> Callable[[str], str]:
    """Gives every id of a copy a new ending. Ids keep their order, and applying it twice gives the old id again."""
    salt = 1 + secrets.randbelow(2**48 - 1)
    return lambda old: f"{old[:24]}{int(old[24:], 16) ^ salt:012x}" if _UUID.fullmatch(old) else old


def _renamed(value: Any, key: str, rename: Callable[[str], str]) -> Any:
    """Finds ids by their keys, at any depth. It also bounds the numbers inside JSON columns, whose shapes do not."""
    if isinstance(value, str):
        return rename(value) if key == "id" or key.endswith("_id") else value
    if isinstance(value, int):
        require(0 <= value <= LARGEST, f"`{key}` is negative or too large")
    elif isinstance(value, dict):
        return {k: _renamed(each, "chapter_id" if key == "known_from" else k, rename) for k, each in value.items()}
    elif isinstance(value, list) and key != "paragraphs":
        return [_renamed(each, key, rename) for each in value]
    return value


def _batches(writes: Iterator[tuple[str, Row, int]]) -> Iterator[Batch]:
    """JSON columns leave already serialised. Everything pending is sent together, so that parents stay first."""
    pending: defaultdict[str, list[Row]] = defaultdict(list)
    weight = 0
    for name, row, size in writes:
        fields = PARTS[name].json_fields if name in PARTS else ()
        pending[name].append(row | {field: orjson.dumps(row[field]) for field in fields if row[field] is not None})
        weight += size
        if weight > BATCH_BYTES or len(pending[name]) >= BATCH_ROWS:
            yield from pending.items()
            pending, weight = defaultdict(list), 0
    yield from pending.items()


def _specialists(archive: Archive) -> list[Row]:
    found: dict[str, Row] = {}
    for place, _, row in records(archive, SPECIALISTS, None):
        with _at(place):
            require(row["id"] not in found and row["id"] not in RESERVED, "its id is repeated or reserved")
            require(len(found) < _MOST_SPECIALISTS, "there are too many specialists")
            complete = all(row[field] for field in ("name", "field", "brief"))
            require(complete or row["id"] in builtin(), "a specialist needs a name, a field and a brief")
        found[row["id"]] = row
    return list(found.values())
