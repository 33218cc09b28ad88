import io
import shutil
import subprocess
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomy_core.prose import paragraph_text
from roomy_gateway.documents.blocks import clean
from roomy_gateway.documents.model import Chapter, Manuscript, Scene
from roomy_gateway.documents.reading import read_manuscript
from roomy_gateway.documents.structure.labels import is_separator
from roomy_gateway.documents.writing import write_manuscript

FORMATS = ["txt", "md", "docx"]
HOSTILE = ["- ", "1943. ", "* * *", "*", "<<Vieni>>", "Capitolo 2", "# ", "---", "f***ing", "<b>", "\\", "è", " "]
HOSTILE += ["[[a]]", "&amp;", "\t", "Indice", "===="]


def books(paragraph):
    scenes = st.lists(st.builds(Scene, st.lists(paragraph, min_size=1, max_size=3)), min_size=1, max_size=2)
    return st.lists(st.builds(Chapter, st.sampled_from(["Uno", "Prologo", ""]), scenes), min_size=1, max_size=3)


def as_paragraphs(spans):
    return spans.map(clean).filter(bool).map(lambda spans: {"spans": spans})


def phrases(*extra):
    return st.lists(st.sampled_from([*HOSTILE, *extra]), min_size=1, max_size=3).map("".join)


def again(chapters, extension, **options):
    data = write_manuscript(Manuscript("Prova", chapters), extension, **options)
    return read_manuscript(data, f"b.{extension}").chapters


def scene(text, title=""):
    return Scene([{"spans": [{"text": text}]}], title)


note = phrases().map(lambda text: {"text": "", "note": f"Nota {text}."})
span = st.fixed_dictionaries({"text": phrases("_", "[1]", "\n"), "italic": st.booleans(), "bold": st.booleans()})


@pytest.mark.parametrize("extension", ["md", "docx"])
@given(chapters=books(as_paragraphs(st.lists(span | note, min_size=1, max_size=3))))
def test_hostile_prose_survives_an_export(extension, chapters):
    assert again(chapters, extension) == chapters


# Plain text has no bold and no escapes: italics stand between spaces, and a lone separator is a scene break.
upright = phrases().map(lambda text: [{"text": text}])
italic = phrases().map(lambda text: [{"text": " "}, {"text": f"e{text}e", "italic": True}, {"text": " "}])
carried = st.lists(upright | italic | note.map(lambda each: [each]), min_size=1, max_size=3)
carried = as_paragraphs(carried.map(lambda groups: [each for group in groups for each in group]))


@given(chapters=books(carried.filter(lambda paragraph: not is_separator(paragraph_text(paragraph)))))
def test_hostile_prose_survives_plain_text_as_far_as_it_can_be_written(chapters):
    assert again(chapters, "txt") == chapters


@pytest.mark.parametrize("extension", FORMATS)
@pytest.mark.parametrize("separator", ["* * *", "#", "⁂", "---", "~ o ~", "§§", "[stacco]", "<b>"])
def test_the_chosen_separator_is_written_and_read_back(extension, separator):
    chapters = [Chapter("Uno", [scene(f"Scena numero {number}.") for number in range(25)])]
    data = write_manuscript(Manuscript("Prova", chapters), extension, separator=separator)
    if extension == "txt":
        assert data.decode().count(f"\n{separator}\n") == 24
    if extension != "txt" or is_separator(separator):
        assert again(chapters, extension, separator=separator) == chapters


SCRIPT = "<script>alert(1)</script>"


@pytest.mark.parametrize("extension", FORMATS)
def test_markup_in_any_field_is_text(extension):
    book = Manuscript(SCRIPT, [Chapter(SCRIPT, [scene(SCRIPT, SCRIPT)], part=SCRIPT)])
    data = write_manuscript(book, extension)
    returned = read_manuscript(data, f"b.{extension}")
    assert (returned.title, returned.chapters) == (SCRIPT, book.chapters)
    if extension == "docx":
        archive = zipfile.ZipFile(io.BytesIO(data))
        data = b"".join(map(archive.read, archive.namelist()))
    assert extension == "txt" or b"<script>" not in data


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
@pytest.mark.parametrize(("extension", "reader"), [("docx", "docx"), ("md", "commonmark_x-smart")])
def test_another_program_reads_an_export_as_it_was_meant(extension, reader):
    spans = [{"text": "- <<Vieni>> a "}, {"text": "Trieste", "italic": True}, {"text": "", "note": "Sul mare."}]
    book = Manuscript("Prova", [Chapter("Uno", [Scene([{"spans": spans}]), scene(SCRIPT)], part="Parte prima")])
    html = subprocess.run(
        ["pandoc", "-f", reader, "-t", "html", "--wrap=none"],
        input=write_manuscript(book, extension, separator="§"),
        capture_output=True,
        check=True,
    ).stdout.decode()
    for expected in (
        "Parte prima</h1>",
        "Uno</h2>",
        "<p>- &lt;&lt;Vieni&gt;&gt; a <em>Trieste</em>",
        "<p>§",
        "Sul mare.",
    ):
        assert expected in html
    assert "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>" in html
