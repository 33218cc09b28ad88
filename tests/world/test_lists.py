import json

import pytest

from roomy_core.errors import RoomyError
from roomy_gateway.world.lists.reading import read_list

CLEAN = """name,kind,aliases,description
Nicolò Però,character,Nico; il Matto,"È nato in città, l’anno della piena"
Lodrone,place,,Un paese
"""
ITALIAN = """Nome;Tipo;Soprannomi;Descrizione
Nicolò Però;Personaggio;Nico, il Matto;È nato in città, l’anno della piena
Lodrone;Luogo;;Un paese
"""
NICOLO = {"name": "Nicolò Però", "aliases": ["Nico", "il Matto"], "facts": ["È nato in città, l’anno della piena"]}


def entities(content, name="cast.csv"):
    found = read_list(content.encode() if isinstance(content, str) else content, name).entities.values()
    return [(each.kind, each.name, each.aliases, [fact.text for fact in each.facts]) for each in found]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        f"```csv\n{CLEAN}Totale:,2,,\n```\n",
        "My cast\n\n" + CLEAN.replace("\nLodrone", "\n,,,\n\nLodrone") + ",,,\n",
        ITALIAN.replace("\n", "\r\n").encode("cp1252"),
        "sep=;\nPersonaggi;;;\n;;;\n" + ITALIAN,
        ITALIAN.replace(";", "\t").encode("utf-16"),
        json.dumps([NICOLO, {"nome": "Lodrone", "type": "place", "note": "Un paese", "aliases": None}]),
        json.dumps({"title": "x", "characters": [NICOLO], "luoghi": {"Lodrone": "Un paese"}}),
        json.dumps(NICOLO) + "\n" + json.dumps({"name": "Lodrone", "kind": "place", "facts": [{"text": "Un paese"}]}),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(saved):
    assert entities(saved) == [
        ("character", "Nicolò Però", ["Nico", "il Matto"], ["È nato in città, l’anno della piena"]),
        ("place", "Lodrone", [], ["Un paese"]),
    ]


def test_a_name_is_not_taken_for_a_row_of_totals():
    assert [name for _, name, _, _ in entities("Nome;Età\nSomma;34\nTot;9\nSomma:;43\n")] == ["Somma", "Tot"]


def test_other_columns_become_facts_and_repeated_rows_join():
    saved = "N.;Nome;Cognome;Età;Tipo\n1;Anna;Rossi;34;strega\n2;Anna;Rossi;-;\n"
    assert entities(saved) == [("character", "Anna Rossi", [], ["Età: 34", "Tipo: strega"])]
    assert entities("Luoghi\nLecco, ponte di\n") == [("place", "Lecco, ponte di", [], [])]


@pytest.mark.parametrize(
    ("saved", "code", "where"),
    [
        ("", "no_name_column", "Name or Nome"),
        ("Anna;personaggio\nMarco;personaggio\n", "no_name_column", "Name or Nome"),
        ("kind,aliases\ncharacter,Nico\nplace,\n", "no_name_column", "Name or Nome"),
        ("name,notes\n", "no_entities", ""),
        ("name,notes\nAnna,tall\n,short\n", "name_missing", "Line 3"),
        ("name,notes\nAnna,tall, thin\n", "too_many_cells", "Line 2"),
        ('name,notes\nAnna,"tall\nMarco,short\n', "unreadable_csv", "Line 2"),
        ('[{"name": "Anna"},\n{"name" "Marco"}]', "unreadable_json", "line 2"),
        ('[{"name": "Anna"}, {"age": 3}]', "name_missing", "Entry 2"),
        ("[" * 100_000, "no_name_column", ""),
        (b"PK\x03\x04", "unsupported_file", "CSV"),
        (bytes(range(256)), "not_text", ""),
        ("name\n" + "\n".join(map(str, range(20_001))), "too_many_entities", "20,000"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_names_its_cause(saved, code, where):
    with pytest.raises(RoomyError) as refusal:
        entities(saved)
    assert (refusal.value.code, where in refusal.value.detail) == (code, True)


def test_published_casts_are_read_whole(test_data):
    for path in (test_data / "casts").glob("*.json"):
        expected = {
            (each.get("type", "character"), " ".join(each["name"].split()).lower())
            for each in json.loads(path.read_text())
        }
        assert {(kind, name.lower()) for kind, name, _, _ in entities(path.read_bytes(), path.name)} == expected


async def test_an_import_adds_to_what_is_there_and_can_be_repeated(world):
    await world.add("lodrone", "Has a ferry", kind="place", status="pending")
    assert await world.import_list(CLEAN) == {"created": 1, "already_there": 1, "facts_added": 2, "repeated": []}
    assert (await world.import_list(ITALIAN.encode("cp1252")))["facts_added"] == 0
    assert await world.names(status="canon") == ["lodrone", "Nicolò Però"]
    await world.import_list("name,notes\nEmma,\n,short\n", status=422)
    assert await world.names(q="Emma") == []
