"""Model-written manuscripts, each saved in every way that authors save one.

A script has a paragraph a line. Its first character says what the line must become: C a chapter's heading, + the rest
of that heading, B a part's, P a prologue's, E an epilogue's, M the heading of matter, m a line of matter, x a line of a
contents list, * a scene break, and a space prose. A lone "." stands for two ordinary paragraphs.
"""

import textwrap
from xml.sax.saxutils import escape

import pytest

from roomy_core.prose import paragraph_text
from roomy_gateway.documents.reading import read_manuscript
from tests.support.documents import docx, epub, odt, para, run, texts

FILLER = [
    "La corriera arrivò con un’ora di ritardo e nessuno, sulla piazza, si voltò a guardare chi ne scendeva. Marta "
    "posò la valigia sul gradino della fontana, contò le finestre chiuse della casa di fronte e decise che avrebbe "
    "aspettato il buio prima di bussare, come aveva fatto sua madre tanti anni prima, e la madre di sua madre.",
    "Nobody had told her that the key would be under the third stone, yet she found it there, cold and a little "
    "bent, and she stood for a long while with it in her hand before she thought of trying the door.",
]
KINDS = {"C": "chapter", "P": "prologue", "E": "epilogue", "M": "matter"}


def chapters(*titles):
    return "|".join(f"C{title}|." for title in titles)


SCRIPTS = {
    "italian ordinals": chapters("CAPITOLO PRIMO", "CAPITOLO SECONDO", "Capitolo terzo", "Capitolo ultimo"),
    "ordinal first": chapters("Primo capitolo", "Secondo capitolo", "Terzo capitolo"),
    "ordinal signs": chapters("1° Capitolo", "2° Capitolo", "Cap. 3°"),
    "bare words": chapters("Uno", "Due", "Tre", "Quattro"),
    "bare english words": chapters("ONE", "TWO", "THREE"),
    "bare roman": chapters("I", "II", "III", "IV"),
    "framed numbers": chapters("- 1 -", "- 2 -", "- 3 -"),
    "padded numbers": chapters("01", "02", "03"),
    "hash numbers": chapters("Chapter #1", "Chapter #2", "Chapter #3"),
    "number touches keyword": chapters("Capitolo1", "Capitolo2", "Capitolo 3"),
    "numbered titles": chapters("1. La partenza", "2. Chi ha paura del buio?", "3. Il ritorno"),
    "dashed titles": chapters("Chapter 1 – The Key", "Chapter 2: Who's There?", "Chapter 3 - “Run!”"),
    "lower case": chapters("capitolo uno", "capitolo due", "capitolo tre"),
    "lower case bare": chapters("one", "two", "three"),
    "countdown": chapters("10", "9", "8", "7"),
    "a later volume": chapters("Chapter Twenty-One", "Chapter Twenty-Two", "Chapter Twenty-Three"),
    "misnumbered": chapters("Capitolo 1", "Capitolo 2", "Capitolo 2", "Capitolo 7"),
    "days": chapters("Day One", "Day Two", "Day Three"),
    "giornate": chapters("Prima giornata", "Seconda giornata", "Terza giornata"),
    "title below": "CCapitolo 1|+La chiave|.|CCapitolo 2|+Il pozzo|.|CCapitolo 3|+La sera dei fuochi|.",
    "names in capitals": chapters("MARTA", "ELIA", "MARTA", "IL POZZO"),
    "parts": "BPARTE PRIMA|" + chapters("I", "II") + "|BPARTE SECONDA|" + chapters("I", "II"),
    "titled parts": "BPart One: Winter|"
    + chapters("Chapter 1", "Chapter 2")
    + "|BPart Two: Thaw|"
    + chapters("Chapter 3"),
    "frame": "PPrologo|.|" + chapters("1", "2", "3") + "|EEpilogo|.|MRingraziamenti|mGrazie a chi ha letto.",
    "titled frame": "PPrologue: Ten Years Earlier|.|" + chapters("Chapter 1", "Chapter 2") + "|EEPILOGUE – Spring|.",
    "title page": "mLa casa chiusa|mdi Marta Neri|m© 2024 Marta Neri. Tutti i diritti riservati.|mA mia madre, che "
    "non ha mai smesso di aspettare la corriera.|" + chapters("Capitolo 1", "Capitolo 2"),
    "edition note": "mTHE SHUT HOUSE|mThe text is that of the first edition, printed in 1879.|"
    + chapters("PART I", "PART II"),
    "back matter": chapters("Chapter 1", "Chapter 2")
    + "| THE END|MAcknowledgements|mThanks to all.|MAbout the Author|mShe lives by the sea.",
    "contents": "xIndice|xCapitolo 1|xCapitolo 2|xCapitolo 3|" + chapters("Capitolo 1", "Capitolo 2", "Capitolo 3"),
    "contents with pages": "xContents|xPrologue ..... 1|x1. The Key ..... 5|x2. The Well ..... 19|PPrologue|.|"
    + chapters("1. The Key", "2. The Well"),
    "contents at the end": chapters("Capitolo I", "Capitolo II", "Capitolo III")
    + "|xINDICE|xCapitolo I ..... 3|xCapitolo II ..... 9|xCapitolo III ..... 20",
    "an inventory": "CChapter 1|.| Contents| A knife| A rope| Key no. 12|.|CChapter 2|.",
    "a list in prose": "CCapitolo 1|.| Scrisse la lista:| 1. Pane| 2. Latte| 3. Veleno per topi|.|CCapitolo 2|.",
    "a list among bare numbers": "C1|.| She had three rules.| 1. Never run.| 2. Never look back.|.|C2|.|C3|.",
    "a count in prose": "CChapter 1|.| One.| He raised the gun.| Two.| She did not move.| Three.|.|CChapter 2|.",
    "a count without chapters": ".| Uno.| Alzò la pistola.| Due.| Lei non si mosse.| Tre.|.",
    "years": "CI|.| 1943. La guerra.|.| 1944. La fame.|.|CII|.| 1945|.",
    "diary dates": "CCapitolo 1| 1 marzo|.| 2 marzo|.|CCapitolo 2| 3 Marzo 1944|.| 4 Marzo 1944|.",
    "dates under bare numbers": "C1|.| 3 March|.| 4 March|.|C2|.| 5 March|.|C3|.",
    "dialogue": "CCapitolo 1| - Vieni? - chiese.| - No.| — Capitolo due, ho detto.| <<Vieni>> disse.|.|CCapitolo 2|.",
    "talk of chapters": "CChapter 1|.| Chapter 2 was the one she could never finish.| Part two of the plan failed.|.|"
    "CChapter 2|.| Book one, she thought.|.| Parte prima di me, disse.|.",
    "a book within the book": "CCapitolo 1|.| Capitolo chiuso.|.| Atto primo.|.|CCapitolo 2|.| Conclusione: niente.|.",
    "scenes": "CChapter 1|.|** * *|.|*#|.|*~~~|.|CChapter 2|.|*⁂|.",
    "a forgotten word": chapters("Capitolo 1", "Capitolo 2", "3", "Capitolo 4"),
    "a diary": chapters("3 marzo 1944", "4 marzo 1944", "Lunedì 2 maggio"),
    "days in chapters": "CChapter 1|.| Day one was the worst.|.| The first day, she slept.|.|CChapter 2|.",
    "books and words": "BBOOK ONE|" + chapters("One", "Two") + "|BBOOK TWO|" + chapters("Three", "Four"),
    "an interlude": chapters("Capitolo 1", "Capitolo 2", "Intermezzo", "Capitolo 3"),
    "the pronoun": "CI|.| I know.|.|CII|.| I Saw Her|.|CIII|.",
    "full stops": chapters("Capitolo I.", "Capitolo II.", "Capitolo III."),
    "brackets": chapters("[1]", "[2]", "[3]"),
    "parenthesis": chapters("1) L’arrivo", "2) La cena", "3) Il buio"),
    "two chapters": chapters("I", "II"),
    "one chapter": "CChapter One|.|.",
    "chapter zero": chapters("Capitolo 0", "Capitolo 1", "Capitolo 2"),
    "names after numbers": chapters("1 - Marta", "2 - Elia", "3 - Marta"),
    "times of day": "CCapitolo 1|.| 10:30|.| 11.45|.| 12:00|.|CCapitolo 2|.",
    "hard spaces": chapters("Primo\xa0capitolo", "Capitolo\xa02", "Capitolo\xa0tre"),
    "a letter": "CChapter 1|.| March 3, 1944| Dear Marta,|.| Yours,| Elia| P.S. Burn this.|.|CChapter 2|.",
    "an opening note": "MNota dell’autore|mOgni riferimento è casuale.|PPremessa|.|" + chapters("UNO", "DUE"),
    "dedication after contents": "xContents|xChapter 1|xChapter 2|mFor Anna|" + chapters("Chapter 1", "Chapter 2"),
    "signatures": ".| “MY DEAR FRIEND,--|.| “CAROLINE”|.| “WILLIAM”|.| “JANE”|.",
    "shouting": "CChapter 1|.| NO ENTRY|.| KEEP OUT|.| DANGER|.|CChapter 2|.",
}


def lines(script):
    for line in script.split("|"):
        yield from ((" ", text) for text in FILLER) if line == "." else [(line[0], line[1:])]


def as_text(items, joint="\n\n", width=10_000, indent=""):
    return joint.join(
        textwrap.fill(text, width, initial_indent=indent * (role == " "), break_on_hyphens=False)
        for role, text in items
    )


def level(items, role):
    return 0 if role not in "CBPEM" else 2 if role == "C" and any(other == "B" for other, _ in items) else 1


def as_markdown(items):
    body = "\n\n".join(f"{'#' * level(items, role)} {text}".lstrip() for role, text in items)
    return f"---\ntitle: 'L''attesa'\nauthor:\n  - Marta Neri\ntags: [draft]\n---\n\n{body}\n"


def as_html(items):
    tags = ((f"h{level(items, role)}" if level(items, role) else "p", text) for role, text in items)
    return "".join(f"<{tag}>{escape(text)}</{tag}>" for tag, text in tags)


def centred(role, text):
    return para(text) if role in " x" else para(text, look="<w:b/>", layout='<w:jc w:val="center"/>')


SAVED = {
    "spaced.txt": lambda items: as_text(items).encode(),
    "dense.txt": lambda items: as_text(items, "\r\n").encode("utf-16"),
    "wrapped.txt": lambda items: as_text(items, width=72).encode(),
    "typewritten.txt": lambda items: as_text(items, "\n", 65, "    ").encode(),
    "unmarked.md": lambda items: as_text(items, indent="\t").encode(),
    "marked.md": lambda items: as_markdown(items).encode(),
    "centred.docx": lambda items: docx(*(centred(*item) for item in items)),
    "double-spaced.docx": lambda items: docx(*(para(text) + para() for _, text in items)),
    "styled.docx": lambda items: docx(*(para(text, f"Titolo{level(items, role)}") for role, text in items)),
    "plain.odt": lambda items: odt(*(f"<text:p>{escape(text)}</text:p>" for _, text in items)),
    "book.epub": lambda items: epub({"text": as_html(items)}),
}


def faults(items, name):
    book = read_manuscript(SAVED[name](items), name)
    expected, part = [], None
    for role, text in items:
        if role == "B":
            part = text
        elif role in KINDS:
            expected.append((KINDS[role], " ".join(text.split()), part))
        elif role == "+":
            expected[-1] = ("chapter", f"{expected[-1][1]}. {text}", part)
    found = [(chapter.kind, chapter.title, chapter.part) for chapter in book.chapters if chapter.title]
    if found != expected:
        yield found
    scenes = [scene for chapter in book.chapters if chapter.kind != "matter" for scene in chapter.scenes]
    prose = [paragraph_text(paragraph) for scene in scenes for paragraph in scene.paragraphs]
    if prose != [text for role, text in items if role == " "]:
        yield [text[:20] for text in prose]
    if len(scenes) != max(sum(role in "CPE*" for role, _ in items), 1):
        yield f"{len(scenes)} scenes"
    kept = " ".join([book.title, *texts(book)])
    if lost := [text for role, text in items if role == "m" and text not in " ".join(kept.split())]:
        yield lost


@pytest.mark.parametrize("script", SCRIPTS)
def test_chapters_and_prose_are_the_same_however_the_book_was_saved(script):
    items = list(lines(SCRIPTS[script]))
    assert {name: wrong for name in SAVED if (wrong := list(faults(items, name)))} == {}


def outline(data, name):
    book = read_manuscript(data if isinstance(data, bytes) else data.encode(), name)
    return [(c.kind, c.title, [len(scene.paragraphs) for scene in c.scenes]) for c in book.chapters]


@pytest.mark.parametrize(
    "look",
    [
        {"look": "<w:b/>"},
        {"look": "<w:i/>"},
        {"look": '<w:u w:val="single"/>'},
        {"look": '<w:sz w:val="36"/>'},
        {"layout": '<w:jc w:val="center"/>'},
        {"layout": "<w:pageBreakBefore/>"},
    ],
    ids=["bold", "italic", "underlined", "large", "centred", "new page"],
)
def test_names_that_are_set_off_alike_are_chapters(look):
    names = ["La chiave", "Il primo giorno", "La sera dei fuochi"]
    data = docx(*(para(name, **look) + "".join(map(para, FILLER)) for name in names))
    assert outline(data, "a.docx") == [("chapter", name, [2]) for name in names]


def test_bold_names_may_be_quoted_or_in_lower_case():
    names = ["La chiave", "«Chi bussa?»", "la sera", "1943"]
    data = docx(*(para(name, look="<w:b/>") + "".join(map(para, FILLER)) for name in names))
    assert [title for _, title, _ in outline(data, "a.docx")] == names


def test_a_heading_that_lacks_its_style_is_known_by_its_number():
    data = docx(*(para(number, "" if number == "3" else "Heading1") + para(FILLER[0]) for number in "1234"))
    assert outline(data, "a.docx") == [("chapter", number, [1]) for number in "1234"]


def test_line_breaks_among_prose_end_paragraphs_and_verse_stays_whole():
    def broken(*lines):
        return f"<w:p>{'<w:r><w:br/></w:r>'.join(map(run, lines))}</w:p>"

    verse = broken("Rain on the roof,", "rain on the sea.")
    data = docx(broken("Capitolo 1", "", *FILLER, "* * *", FILLER[0], "Capitolo 2", FILLER[1]), verse)
    assert outline(data, "a.docx") == [("chapter", "Capitolo 1", [2, 1]), ("chapter", "Capitolo 2", [2])]


def test_a_manuscript_compiled_for_submission():
    page = [
        "Marta Neri",
        "12 High St",
        "marta@example.org",
        "about 80,000 words",
        "",
        "THE SHUT HOUSE",
        "by Marta Neri",
    ]
    story = ["", "CHAPTER ONE", "The Key", "", FILLER[0], "#", FILLER[1], "", "", "CHAPTER TWO", "The Well", *FILLER]
    data = docx(*map(para, [*page, *story, "<<<<>>>>"]))
    assert read_manuscript(data, "a.docx").title == "THE SHUT HOUSE"
    assert outline(data, "a.docx")[1:] == [
        ("chapter", "CHAPTER ONE. The Key", [1, 1]),
        ("chapter", "CHAPTER TWO. The Well", [2]),
    ]


def test_chapters_named_like_matter_stay_in_the_story():
    text = (
        "# La chiave\n\n{0}\n\n# Sommario\n\nPoche righe\n\nE basta\n\n{0}\n\n# Il pozzo\n\n{0}\n\n# La licenza\n\n{0}"
    )
    found = outline(text.format(FILLER[0]), "a.md")
    assert [(kind, sizes) for kind, _, sizes in found] == [("chapter", [size]) for size in (1, 3, 1, 1)]


def test_short_lines_that_open_the_story_are_not_the_title_page():
    text = "\n\n".join(["La casa", "di Marta Neri", "«Vieni?»", "«No.»", *FILLER, "I", FILLER[0], "II", FILLER[1]])
    assert outline(text, "a.txt")[:2] == [("matter", "", [2]), ("prologue", "", [4])]


def test_two_names_on_new_pages_are_chapters_even_if_one_is_a_question():
    names = ["La chiave", "Chi bussa?"]
    page = '<w:p><w:r><w:br w:type="page"/></w:r></w:p>'
    data = docx(*(page + para(name) + "".join(map(para, FILLER)) for name in names))
    assert outline(data, "a.docx") == [("chapter", name, [2]) for name in names]
