import struct
from pathlib import Path

import pytest

from roomy_core import limits
from roomy_core.errors import RoomyError
from roomy_gateway.documents.reading import read_manuscript
from roomy_gateway.documents.structure.report import DETAILS
from tests.support.documents import docx, epub, odt, para, zipped

DOCX = docx(para("One", "Heading1"), para("Rain."))
COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
PAGE = {"one": "<p>Rain.</p>"}


def with_directory_field(data, offset, form, value):
    """The same archive, with one field of its first entry changed."""
    changed = bytearray(data)
    struct.pack_into(form, changed, data.index(b"PK\x01\x02") + offset, value)
    return bytes(changed)


def locked(name):
    return {"META-INF/encryption.xml": f'<encryption><CipherReference URI="{name}"/></encryption>'}


REFUSALS = {
    "blank": (b" \n", "a.txt", "empty_file", "no text"),
    "no bytes": (b"", "a.docx", "empty_file", "no text"),
    "binary": (bytes(range(256)) * 9, "a.txt", "not_text", "binary"),
    "nul": (b"It rained.\x00 It stopped.", "a.txt", "not_text", "NUL"),
    "cut": (DOCX[:-60], "a.docx", "damaged_file", "damaged"),
    "broken xml": (docx("<w:p>"), "a.docx", "damaged_file", "damaged"),
    "missing page": (epub(PAGE, ["one", "two"]), "a.epub", "damaged_file", "damaged"),
    "understated size": (with_directory_field(DOCX, 24, "<I", 10), "a.docx", "damaged_file", "damaged"),
    "word password": (COMPOUND + "EncryptedPackage".encode("utf-16-le"), "a.docx", "encrypted_file", "password"),
    "zip password": (with_directory_field(DOCX, 8, "<H", 1), "a.docx", "encrypted_file", "password"),
    "odt password": (odt(extra={"META-INF/manifest.xml": "<encryption-data/>"}), "a.odt", "encrypted_file", "password"),
    "drm": (epub(PAGE, extra=locked("one.xhtml")), "a.epub", "encrypted_file", "DRM"),
    "docx as text": (DOCX, "a.txt", "wrong_extension", "Rename it to .docx"),
    "text as docx": (b"It rained.", "a.docx", "wrong_extension", "Rename it to .txt"),
    "doc": (COMPOUND, "a.doc", "unsupported_format", "old Word"),
    "doc as docx": (COMPOUND, "a.docx", "unsupported_format", "old Word"),
    "rtf": (rb"{\rtf1 Rain.}", "a.rtf", "unsupported_format", "Rich Text"),
    "pages": (zipped({"Index/Document.iwa": "x"}), "a.pages", "unsupported_format", "Export To"),
    "scrivener": (zipped({"a.scriv/a.scrivx": "x"}), "a.zip", "unsupported_format", "Compile"),
    "pdf": (b"%PDF-1.7", "a.pdf", "unsupported_format", "PDF"),
    "zip bomb": (with_directory_field(DOCX, 24, "<I", 501 << 20), "a.docx", "unpacked_too_large", "500 MB"),
}


def refusal(data, name):
    with pytest.raises(RoomyError) as raised:
        read_manuscript(data, name)
    return raised.value


@pytest.mark.parametrize("case", REFUSALS)
def test_a_refusal_names_its_cause(case):
    data, name, code, cause = REFUSALS[case]
    error = refusal(data, name)
    assert error.code == code
    assert cause in str(error)


def test_each_limit_on_size_is_enforced():
    assert refusal(b"a " * (limits.NOVEL_WORDS + 1), "a.txt").code == "novel_too_large"
    assert refusal(odt("<text:p/>" * 3_100_000), "a.odt").code == "unpacked_too_large"


def test_the_browser_has_words_for_every_notice_and_refusal():
    web = Path(__file__).parents[2] / "services/gateway/web/src"
    files = ("features/library/strings.ts", "features/library/problems.ts", "api/problems.ts")
    strings = "".join((web / name).read_text(encoding="utf-8") for name in files)
    codes = {
        *DETAILS,
        "suggested_splits",
        "upload_too_large",
        "novel_too_large",
        *(case[2] for case in REFUSALS.values()),
    }
    assert [code for code in codes if f" {code}:" not in strings] == []


def test_an_obfuscated_font_is_not_drm():
    assert read_manuscript(epub(PAGE, extra=locked("font.otf")), "a.epub").chapters
