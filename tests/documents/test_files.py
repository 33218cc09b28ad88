import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomy_core.errors import RoomyError
from roomy_core.prose import plain_text
from roomy_gateway.documents.blocks import tidy
from roomy_gateway.documents.model import Chapter, Manuscript, Scene
from roomy_gateway.documents.reading import read_manuscript
from roomy_gateway.documents.writing import write_manuscript

CHAPTERS = {"alices": 12, "daisy": 2, "i-promessi": 38, "persuasion": 24, "pinocchio": 36, "pride": 61}
CHAPTERS |= {"the-awakening": 39, "the-invisible": 28, "the-man": 15, "the-sport": 18, "war": 365}


def read(path):
    return read_manuscript(path.read_bytes(), path.name)


def outline(book):
    return [(chapter.kind, chapter.title, chapter.part, len(chapter.scenes)) for chapter in book.chapters]


@pytest.mark.parametrize(("name", "count"), CHAPTERS.items())
def test_real_novels_have_their_chapters_and_keep_them_in_exports(test_data, name, count):
    paths = list((test_data / "novels").glob(f"{name}*"))
    assert paths
    for book in map(read, paths):
        assert sum(chapter.kind == "chapter" for chapter in book.chapters) == count
        for extension in ("md", "docx"):
            assert read_manuscript(write_manuscript(book, extension), f"b.{extension}").chapters == book.chapters
        assert outline(read_manuscript(write_manuscript(book, "txt"), "b.txt")) == outline(book)


def test_real_documents_give_their_words_in_order(test_data):
    wrong = []
    for expected in (test_data / "documents").glob("*/*.expected.txt"):
        book = read(expected.with_name(expected.name.removesuffix(".expected.txt")))
        pieces = [book.title]
        for chapter in book.chapters:
            pieces += [chapter.part or "", chapter.title]
            pieces += [f"{scene.title} {plain_text(scene.paragraphs)}" for scene in chapter.scenes]
        found = iter(re.findall(r"[^\W\d_]+", " ".join(pieces).lower()))
        body = expected.read_text().partition("\n[1] ")[0]
        if missing := [word for word in re.findall(r"[^\W\d_]+", body.lower()) if word not in found]:
            wrong.append((expected.name, missing[:5]))
    assert not wrong


HOSTILE = ["- ", "1943. ", "* * *", "_", "*", "<<Vieni>>", "Capitolo 2", "# ", "---", "f***ing", "<b>", "\\", "è", " "]
words = st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=3).map("".join)
span = st.fixed_dictionaries({"text": words, "italic": st.booleans(), "bold": st.booleans()})
note = words.map(lambda text: {"text": "", "note": f"Nota {text}."})
paragraph = st.lists(span | note, min_size=1, max_size=3).map(tidy).filter(bool).map(lambda spans: {"spans": spans})
scenes = st.lists(st.builds(Scene, st.lists(paragraph, min_size=1, max_size=3)), min_size=1, max_size=2)


@pytest.mark.parametrize("extension", ["md", "docx"])
@given(chapters=st.lists(st.builds(Chapter, st.sampled_from(["Uno", "Prologo", ""]), scenes), min_size=1, max_size=3))
def test_hostile_prose_survives_an_export(extension, chapters):
    data = write_manuscript(Manuscript("Prova", chapters), extension)
    assert read_manuscript(data, f"b.{extension}").chapters == chapters


DOCX = write_manuscript(Manuscript("T", [Chapter("One", [Scene([{"spans": [{"text": "Rain."}]}])])]), "docx")


@pytest.mark.parametrize(
    ("data", "name", "code"),
    [
        pytest.param(b" \n", "a.txt", "empty_file", id="blank"),
        pytest.param(bytes(range(256)) * 9, "a.txt", "not_text", id="binary"),
        pytest.param(DOCX[:-200], "a.docx", "damaged_file", id="cut"),
        pytest.param(DOCX, "a.txt", "wrong_extension", id="misnamed"),
        pytest.param(b"%PDF-1.7", "a.pdf", "unsupported_format", id="pdf"),
        pytest.param(b"a " * 6_000_001, "a.txt", "novel_too_large", id="long"),
    ],
)
def test_a_refusal_names_its_cause(data, name, code):
    with pytest.raises(RoomyError) as refusal:
        read_manuscript(data, name)
    assert refusal.value.code == code


async def test_a_word_file_is_imported_over_http(author):
    novel = await author.import_novel(DOCX, "a.docx")
    assert [chapter["title"] for chapter in novel["chapters"]] == ["One"]
