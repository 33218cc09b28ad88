"""Public novels and other programs' test files."""

import re
import shutil
import subprocess

import pytest

from roomy_core.prose import plain_text
from roomy_gateway.documents.reading import read_manuscript
from roomy_gateway.documents.writing import write_manuscript
from tests.support.documents import paragraphs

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


def test_an_edition_note_and_an_index_are_not_story(test_data):
    assert [chapter.kind for chapter in read(test_data / "novels/daisy-miller.txt").chapters][:2] == [
        "matter",
        "chapter",
    ]
    story = [chapter for chapter in read(test_data / "novels/pinocchio.epub").chapters if chapter.kind != "matter"]
    assert len(story) == 36
    assert plain_text(story[-1].scenes[-1].paragraphs).endswith("FINE.")


def words(text):
    return re.findall(r"[^\W\d_]+", text.lower())


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
@pytest.mark.parametrize("extension", ["docx", "odt", "epub", "md"])
def test_a_novel_converted_by_another_program_is_the_same_novel(test_data, tmp_path, extension):
    def story(book):
        chapters = [chapter for chapter in book.chapters if chapter.kind == "chapter"]
        return [[word for scene in c.scenes for word in words(plain_text(scene.paragraphs))] for c in chapters]

    original, copy = test_data / "novels/alices-adventures-in-wonderland.txt", tmp_path / f"a.{extension}"
    subprocess.run(["pandoc", "-f", "commonmark", original, "-o", copy], check=True, capture_output=True)
    assert story(read(copy)) == story(read(original))


def samples(test_data, suffix):
    expected = sorted((test_data / "documents").glob(f"*/*{suffix}"))
    assert expected
    return [(path.name, read(path.with_name(path.name.removesuffix(suffix))), path.read_text()) for path in expected]


def test_real_documents_give_exactly_their_words_and_notes(test_data):
    for name, book, expected in samples(test_data, ".expected.txt"):
        pieces, part = [], None
        # The expected text of an EPUB leaves out its title page and epigraph.
        for chapter in book.chapters[2 if ".epub" in name else 0 :]:
            pieces += [chapter.part or "" if chapter.part != part else "", chapter.title]
            pieces += [f"{scene.title} {plain_text(scene.paragraphs)}" for scene in chapter.scenes]
            part = chapter.part
        body, _, notes = expected.partition("\n[1] ")
        assert words(body) in (words(" ".join(pieces)), words(" ".join([book.title, *pieces]))), name
        found = [span.get("note", "") for paragraph in paragraphs(book) for span in paragraph["spans"]]
        assert words(" ".join(found)) == words(notes.removeprefix("Line 20.")), name  # a link back to the mark


def test_real_documents_keep_their_italics(test_data):
    for name, book, expected in samples(test_data, ".expected.md"):
        body = expected.partition("\n[^1]: ")[0].replace("\\*", "").replace("**", "")
        body = re.sub(r"\*([^*]+) \*(\w+)\.$", r"*\1 \2*", body, flags=re.MULTILINE)  # emphasis within emphasis
        if ".docx" in name:  # Word's styles for quotations are italic
            body = re.sub(r"^> (.+)", r"*\1*", body, flags=re.MULTILINE)
        marked = [word for line in body.split("\n\n") for word in words(" ".join(line.split("*")[1::2]))]
        spans = [span for paragraph in paragraphs(book) for span in paragraph["spans"]]
        assert words(" ".join(span["text"] for span in spans if span.get("italic"))) == marked, name
