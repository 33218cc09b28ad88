import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomy_core.text import estimate_tokens
from roomy_orchestrator.extraction.findings import Name, read_findings
from roomy_orchestrator.extraction.register import Known, Register
from roomy_orchestrator.whole_book.tasks import cut
from tests.support.world import reading


def named(source, *names):
    return [name.text for name in read_findings(json.dumps(reading(*names)), source).names if name.written]


def test_contractions_and_pronouns_are_not_characters_and_possessives_are():
    source = "He'd said so. Nobody said why. Emma's coat. James' hat."
    assert named(source, "He'd", "He", "Nobody", "Emma's", "James'") == ["Emma", "James"]


def test_a_name_must_stand_in_the_text_as_a_name():
    source = "The young man met Anna and 林黛玉走. La casa dell’Innominato era al fiume."
    names = ("Young Man", "The young man", "anna", "Anna Karenina", "林黛玉", "dell’Innominato", ("fiume", "place"))
    assert named(source, *names) == ["Anna", "林黛玉", "Innominato", "fiume"]


@pytest.mark.parametrize(
    ("cast", "name", "meant"),
    [
        (["Anna Rossi", "Marco Rossi"], "Anna", "Anna Rossi"),
        (["Anna Rossi", "Marco Rossi"], "Rossi", None),
        (["Anna Rossi"], "Rossi", None),
        (["Anna Rossi", "Anna Bianchi"], "Anna", None),
        (["Anna Rossi"], "Anna Bianchi", None),
        (["don Abbondio"], "Abbondio", "don Abbondio"),
        (["Abbondio, don"], "Don Abbondio", "Abbondio, don"),
        (["Giovanelli"], "Mr. Giovanelli", "Giovanelli"),
        (["Mr. Bennet"], "Mrs. Bennet", None),
        (["Miss Darcy"], "Darcy", None),
        (["The Hatter"], "hatter", "The Hatter"),
        (["Leonardo da Vinci"], "Leonardo da Pisa", None),
    ],
)
def test_which_entity_a_name_means(cast, name, meant):
    register = Register()
    for each in cast:
        register.add(Known(each, "character", rejected=False), each)
    found = register.find(Name(name, "character", written=True))
    assert (found and found.id) == meant


@given(st.lists(st.sampled_from(["word ", "però. ", "\n\n", "林黛玉", "x" * 400]), max_size=300).map("".join))
def test_passages_fit_and_lose_nothing(text):
    pieces = [text[start:end] for start, end in cut(text, 100)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(estimate_tokens(piece) <= 100 for piece in pieces)


def test_a_quotation_cut_off_by_the_schema_ends_at_a_whole_word():
    source = "Anna rowed " + "and rowed " * 20
    [claim] = read_findings(json.dumps(reading(facts=[("Anna", "Rows", source[:140])])), source).claims
    assert source.startswith(claim.quote + " ")
