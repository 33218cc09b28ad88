"""The format cannot drift, and what does not follow it is refused with the reason."""

import random
import zipfile
from codecs import BOM_UTF8
from pathlib import Path

import pytest

from roomy_core import world
from roomy_core.errors import Invalid, RoomyError, TooLarge
from roomy_core.ids import new_id
from roomy_core.tables.schema import is_scoped, metadata
from roomy_gateway.portable.container import Limits
from roomy_gateway.portable.reading import Destination, read_archive
from roomy_gateway.portable.records import PARTS, json_schema
from tests.portable.archives import MANIFEST, VERSION_1, content, edited, members, packed
from tests.support.documents import zipped

LEFT_OUT = {
    *("members", "credentials", "invitations"),
    *("runs", "checkpoints", "jobs", "llm_calls", "review_scenes", "review_readings"),
    *("credit_lots", "credit_entries"),
}
NOVEL = new_id()
RECORDS = content(VERSION_1)
FILES = members(VERSION_1)


def read(archive, megabytes=100):
    return list(read_archive(iter([Limits(megabytes), {1: Destination(NOVEL, "added")}, "name", archive])))


def first(part, field="id", line=0):
    return RECORDS[f"novels/1/{part}.jsonl"][line][field]


def test_every_table_and_column_is_in_the_format_or_left_out_on_purpose():
    carried = {part.table.name for part in PARTS.values()}
    assert {name for name, table in metadata.tables.items() if is_scoped(table)} - carried == LEFT_OUT
    for part in PARTS.values():
        columns = set(part.table.c.keys()) - {"workspace_id", "novel_id"}
        assert columns == {*part.fields, *part.derived, *part.left_out}, part.name


def test_the_published_schema_is_the_format():
    published = Path(__file__).parents[2] / "docs/portable-workspace.schema.json"
    assert published.read_text() == json_schema(), "See 'Changing the format' in docs/portable-workspace.md"


def test_the_kept_archive_has_every_file_of_its_format():
    assert {Path(name).stem for name in RECORDS} == PARTS.keys()


AS_ZIPPED_AGAIN = {
    "by macOS": {f"Libri è/{name}": data for name, data in reversed(FILES.items())}
    | {f"__MACOSX/Libri è/{Path(name).with_name('._' + Path(name).name)}": b"\0\5\26\7" for name in FILES}
    | {"Libri è/": b"", "Libri è/novels/.DS_Store": b"\0"},
    "by PowerShell": {"Books\\" + name.replace("/", "\\"): data for name, data in FILES.items()}
    | {"Books\\desktop.ini": b""},
    "after Notepad": {name: BOM_UTF8 + data.replace(b"\n", b"\r\n") + b"\r\n" for name, data in FILES.items()},
}


@pytest.mark.parametrize("how", AS_ZIPPED_AGAIN)
def test_an_archive_that_was_unzipped_and_zipped_again_reads_the_same(how):
    def rows(archive):
        return sorted(repr((name, row)) for name, batch in read(archive) for row in batch)

    assert rows(zipped(AS_ZIPPED_AGAIN[how], zipfile.ZIP_STORED)) == rows(VERSION_1)


FACTS = "novels/1/facts.jsonl"
REFUSED = {
    "not a Portable Workspace": zipped({"word/document.xml": "<w/>"}),
    "cut short": VERSION_1[:-200],
    "format 2, and this Roomy reads formats up to 1": packed({"new.jsonl": []}, version=2),
    "facts.jsonl' is missing": zipped({name: data for name, data in FILES.items() if name != FACTS}),
    "is not listed": zipped(FILES | {"novels/2/novel.jsonl": FILES["novels/1/novel.jsonl"]}),
    "no file of this format": packed(RECORDS | {"../members.jsonl": []}),
    f"holds 1 records, and {MANIFEST} says": zipped(FILES | {FACTS: FILES[FACTS].splitlines()[0]}),
    "line 1, it is not one whole JSON object in UTF-8": zipped(FILES | {FACTS: FILES[FACTS].decode().encode("utf-16")}),
    "fails its checksum": zipped(FILES, zipfile.ZIP_STORED).replace(b"Unmarried", b"Remarried"),
    "no chapter": packed({"novels/1/novel.jsonl": RECORDS["novels/1/novel.jsonl"]}),
    "`workspace_id`: Extra inputs": edited("chapters", workspace_id=new_id()),
    "`kind`: Input should be": edited("chapters", kind="appendix"),
    "repeats an earlier record's id": edited("chapters", 1, id=first("chapters")),
    "repeats an earlier record's position": edited("messages", 1, position=0),
    "`chapter_id` names nothing": edited("scenes", chapter_id=new_id()),
    "not one of its versions": edited("scenes", version_id=first("scenes", "version_id", 1)),
    "`paragraphs.0.spans`": edited("versions", paragraphs=[{"spans": "text"}]),
    "NUL": edited("versions", paragraphs=[{"spans": [{"text": "a\0b"}]}]),
    "not one whole JSON": edited("entities", name="\ud800"),
    "a name cannot be blank": edited("entities", name=" "),
    "in a circle": edited("facts", supersedes_id=first("facts")),
    "longer than 50,000": edited("messages", text="a" * 50_001),
    "`tokens` is negative or too large": edited(
        "messages", 1, reading=first("messages", "reading", 1) | {"tokens": 2**70}
    ),
    "`created_at`": edited("novel", created_at="0001-01-01T00:00:00+14:00"),
    "a quotation is blank": edited("findings", quotations=[first("findings", "quotations")[0] | {"text": " "}]),
    "`position` is too large": edited("messages", position=2**29),
    "not the number in its parts": edited("editorial_results", changes=2**29),
    "needs a name": edited("specialists", 1, brief=None),
    "not in the report": edited("findings", quotations=[first("findings", "quotations")[0] | {"chapter": 99}]),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_a_bad_archive_is_refused_with_the_reason(reason):
    with pytest.raises(Invalid) as refusal:
        read(REFUSED[reason])
    assert reason in refusal.value.detail


def test_a_blank_quotation_is_no_evidence():
    assert read(edited("facts", quote="")) == read(edited("facts", quote=None))


def test_each_limit_is_named(monkeypatch):
    with pytest.raises(TooLarge, match="unpacks to more than 5 MB"):
        read(zipped(FILES | {"padding": bytes(6 << 20)}), megabytes=1)
    with pytest.raises(TooLarge, match="more files than"):
        read(zipped({f"{number:060000}": b"" for number in range(150)}))
    monkeypatch.setattr(world, "ENTITIES_PER_NOVEL", 1)
    with pytest.raises(TooLarge, match="1 entities"):
        read(VERSION_1)


def test_a_changed_byte_is_refused_or_changes_nothing():
    chance, whole = random.Random(1), read(VERSION_1)
    for _ in range(400):
        changed = bytearray(VERSION_1)
        changed[chance.randrange(len(changed))] ^= 1 << chance.randrange(8)
        try:
            result = read(bytes(changed))
        except RoomyError:
            continue
        assert result == whole
