"""A file's rows or objects, each as labelled values."""

import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from roomy_core.errors import Invalid
from roomy_core.text import UNSTORABLE
from roomy_gateway.world.lists.vocabulary import FIELDS, KINDS, term

_DELIMITERS = ",;\t|"
_ROWS_BEFORE_HEADINGS = 30
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*["{\]])')
# A list copied from a chat with a model comes inside one.
_CODE_FENCE = re.compile(r"^```\w*[ \t\r]*$", re.MULTILINE)
# Without punctuation, the shorter words may be names: Somma is a town and a surname.
_TOTAL = re.compile(r"(total[eis]?|(tot|sum|somma)[.:])[\W\d]*", re.IGNORECASE)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Record(NamedTuple):
    where: dict[str, int]
    """Its `line` in a CSV file, or its number as an `entry` in JSON."""
    values: list[tuple[str, Any]]
    kind: str = "character"


def read_records(data: bytes, filename: str) -> Iterator[Record]:
    from charset_normalizer import from_bytes

    if data.startswith(_WORKBOOKS):
        raise Invalid("unsupported_file", "This is a workbook or a document. Save the list as CSV and import that.")
    decoded = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if decoded is None or UNSTORABLE.search(text := str(decoded).lstrip("\ufeff")):
        raise Invalid("not_text", "This file is not text. Save the list as CSV (UTF-8) or JSON.")
    text = _CODE_FENCE.sub("", text)
    is_json = _JSON_START.match(text) or filename.lower().endswith(".json")
    return _from_json(text) if is_json else _from_csv(text)


def _from_csv(text: str) -> Iterator[Record]:
    delimiter, first, headings = _find_headings(text)
    kind = "character"
    if not any(FIELDS.get(term(heading)) == "name" for heading in headings):
        at = next(at for at, heading in enumerate(headings) if term(heading) in KINDS)
        kind, labels = KINDS[term(headings[at])], [*headings[:at], "name", *headings[at + 1 :]]
    else:
        labels = headings
    for line, cells in _rows(text, delimiter, strict=True):
        if line <= first or cells == headings or _TOTAL.fullmatch(" ".join(cells).strip()):
            continue
        if any(cells[len(headings) :]):
            detail = (
                f"Line {line} has more cells than there are headings. Put quotes around a cell with a {delimiter!r}."
            )
            raise Invalid("too_many_cells", detail, line=line)
        yield Record({"line": line}, list(zip_longest(labels, cells, fillvalue="")), kind)


def _rows(text: str, delimiter: str, *, strict: bool) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if strict and cells and "\n" in cells[-1] and _never_closed(text, cells[-1]):
                raise csv.Error
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            detail = f"Line {line} opens a quotation mark that is never closed."
            raise Invalid("unreadable_csv", detail, line=line) from None


def _never_closed(text: str, cell: str) -> bool:
    """The reader lets an open quotation swallow the rest of the file."""
    return not text[-500:].rstrip().endswith('"') and text[-500:].replace("\r", "").rstrip().endswith(
        cell[-100:].rstrip()
    )


def _find_headings(text: str) -> tuple[str, int, list[str]]:
    """The delimiter and the row that together give the most headings that we know. Title lines come before it."""
    candidates = [
        (score, -line, delimiter, cells)
        for delimiter in _DELIMITERS
        for line, cells in islice(_rows(text[:100_000], delimiter, strict=False), _ROWS_BEFORE_HEADINGS)
        if (score := _heading_score(cells))
    ]
    _, line, delimiter, cells = max(candidates, key=lambda candidate: candidate[:2], default=(None, 0, "", []))
    if not _heads_names(_terms(cells)):
        raise Invalid("no_name_column", "The list needs a row of headings, with a column called Name or Nome.")
    # A single column has no delimiter, so a comma in it is part of a name.
    return delimiter if len(cells) > 1 else "\x1f", -line, cells


def _heading_score(cells: list[str]) -> tuple[bool, int, int] | None:
    terms = _terms(cells)
    known = sum(each in FIELDS for each in terms)
    if not _heads_names(terms) and known < 2:
        return None
    return any(FIELDS.get(each) == "name" for each in terms), known, len(terms)


def _heads_names(terms: list[str]) -> bool:
    # "Personaggio" heads the names only in the first column; further right it is a row's kind.
    return any(FIELDS.get(each) == "name" for each in terms) or (bool(terms) and terms[0] in KINDS)


def _terms(cells: list[str]) -> list[str]:
    return [term(cell) for cell in cells if cell and FIELDS.get(term(cell)) != "id"]


def _from_json(text: str) -> Iterator[Record]:
    try:
        records = list(_within(_parse_json(text), "character"))
    except RecursionError:
        raise Invalid("unreadable_json", "This JSON is nested too deeply to be a list of entities.") from None
    for number, (values, kind) in enumerate(records, 1):
        yield Record({"entry": number}, list(values.items()), kind)


def _parse_json(text: str) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        with suppress(ValueError):
            if one_a_line := [json.loads(line) for line in text.splitlines() if line.strip()]:
                return one_a_line
        detail = f"This is not valid JSON: see line {error.lineno}, column {error.colno} ({error.msg})."
        raise Invalid("unreadable_json", detail, line=error.lineno) from None


def _within(node: Any, kind: str) -> Iterator[tuple[dict[str, Any], str]]:
    """Entities come as a list, as lists under their kinds or under any other key, or keyed by their names."""
    if isinstance(node, list):
        for item in node:
            if isinstance(item, dict):
                yield item, kind
            elif isinstance(item, list):
                yield from _within(item, kind)
            elif item is not None:
                yield {"name": item}, kind
    elif isinstance(node, dict):
        named = any(FIELDS.get(term(key)) == "name" for key in node)
        if lists := {key: value for key, value in node.items() if _holds_entities(key, value, named)}:
            for key, value in lists.items():
                yield from _within(value, KINDS.get(term(key), kind))
        elif named:
            yield node, kind
        else:
            for name, about in node.items():
                yield ({"name": name} | about if isinstance(about, dict) else {"name": name, "facts": about}), kind


def _holds_entities(key: str, value: Any, in_named: bool) -> bool:
    if term(key) in KINDS and not in_named:
        return isinstance(value, list | dict)
    return (
        term(key) not in FIELDS
        and (not in_named or term(key) in ("entities", "characters", "personaggi", "places", "luoghi"))
        and isinstance(value, list)
        and any(isinstance(item, dict) for item in value)
    )
