import pytest

from roomy_core.manuscript import OutlineChapter
from roomy_orchestrator.context.manuscript import Chapter
from roomy_orchestrator.context.references import named_chapters


def chapter(code, kind="chapter", title="", part=None):
    number = int(code) if kind == "chapter" else None
    return Chapter(OutlineChapter(code, kind, title, part, None, number), code, [], range(0))


BOOK = [chapter("P1", "prologue"), *(chapter(str(number)) for number in range(1, 41)), chapter("E1", "epilogue")]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What happens in Chapter 3?", "3"),
        ("Riassumi il terzo capitolo", "3"),
        ("nel capitolo ventitré", "23"),
        ("il trentottesimo capitolo", "38"),
        ("il 3° capitolo", "3"),
        ("cap. XIV", "14"),
        ("the twenty-first chapter", "21"),
        ("the 2nd chapter", "2"),
        ("chapter twenty-two", "22"),
        ("chapters 2-4 and 7", "2 3 4 7"),
        ("dal capitolo 2 al 4", "2 3 4"),
        ("capitoli 1, 2 e 5", "1 2 5"),
        ("the first and last chapters", "1 40"),
        ("l'ultimo capitolo", "40"),
        ("i primi tre capitoli", "1 2 3"),
        ("the last two chapters", "39 40"),
        ("In chapter 3, I think she lies", "3"),
        ("Nel terzo capitolo i bravi tornano", "3"),
        ("In the chapter I wrote today", ""),
        ("In quale capitolo i bravi tornano?", ""),
        ("At first the second chapter drags", "2"),
        ("in questo capitolo", "9"),
        ("Compare the prologue with l'epilogo", "P1 E1"),
        ("Should I write 3 chapters more?", ""),
        ("chapter 99", ""),
    ],
)
def test_named_chapters(question, expected):
    assert " ".join(each.code for each in named_chapters(question, BOOK, BOOK[9])[0]) == expected


@pytest.mark.parametrize(("titles", "number"), [("I II III I II III", "2"), ("1 2 3 4 5 6", "5")])
def test_a_chapter_of_a_part(titles, number):
    book = [chapter(str(at + 1), title=title, part=f"Book {at // 3}") for at, title in enumerate(titles.split())]
    assert named_chapters(f"book two, chapter {number}", book, None)[0] == [book[4]]
