import unicodedata

import pytest

from roomy_core.names import NameMatcher


def found(names, text, where="in_prose"):
    mentions = getattr(NameMatcher({name: [name] for name in names}), where)(text)
    return [(text[start:end], *ids) for start, end, ids in mentions]


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (["林黛玉", "Anna"], "林黛玉走进来，Anna笑了", ["林黛玉", "Anna"]),
        (["#7", "Mr. K.", "'Ntoni"], "Poi #7, #70, Mr. K. e ’Ntoni.", ["#7", "Mr. K.", "’Ntoni"]),
        (["Innominato", "Emma"], "dell'Innominato, dell’Innominato, d’Emma", ["Innominato", "Innominato", "Emma"]),
        (["D'Artagnan"], "Venne d’Artagnan, poi D’Artagnan.", ["d’Artagnan", "D’Artagnan"]),
        (["Nico"], "Nicolò e Nico\u0300", []),
        (["Noè"], "Con Noe\u0300, Noe', Noé e Noè", ["Noe\u0300", "Noe'", "Noé", "Noè"]),
        (["Pero"], "Però no. " + unicodedata.normalize("NFD", "Però sì."), []),
        (["Però"], "Venne Pero.", []),
        (["Will"], "She will go. Will you come?", []),
        (["Will"], "Will came in. She saw Will.", ["Will", "Will"]),
        (["Vittoria"], "Fu la vittoria. Vittoria o morte!", []),
        (["Vittoria"], "Vittoria entrò. Disse a Vittoria della vittoria.", ["Vittoria", "Vittoria"]),
        (["Emma", "James", "Don"], "He'd said so. Don't. Emma's coat. James' hat.", ["Emma", "James"]),
        (["Don Abbondio"], "Era don Abbondio. DON ABBONDIO!", ["don Abbondio", "DON ABBONDIO"]),
        (["Mr. Darcy"], "Then Mr Darcy and Mr.\xa0Darcy.", ["Mr Darcy", "Mr.\xa0Darcy"]),
        (["Ayşe"], "İİİ dedi Ayşe", ["Ayşe"]),
        (["Anna'S Maid", "Agnese, madre di Lucia"], "Con Anna's, Maid, Lucia e Agnese", ["Agnese"]),
        (["", " "], "Nothing at all", []),
    ],
)
def test_names_in_prose(names, text, expected):
    assert [mention[0] for mention in found(names, text)] == expected


def test_questions_are_read_leniently():
    assert found(["Vittoria", "Nicolò"], "chi è vittoria per @nicolo?", "in_question") == [
        ("vittoria", "Vittoria"),
        ("nicolo", "Nicolò"),
    ]


def test_a_shared_surname_keeps_both_candidates_and_the_longest_name_wins():
    assert found(["Anna Rossi", "Marco Rossi"], "Rossi entrò con Anna Rossi.") == [
        ("Rossi", "Anna Rossi", "Marco Rossi"),
        ("Anna Rossi", "Anna Rossi"),
    ]


def test_a_given_name_outranks_a_part_of_another():
    assert found(["Darcy", "Georgiana Darcy"], "Ask Darcy.") == [("Darcy", "Darcy")]
