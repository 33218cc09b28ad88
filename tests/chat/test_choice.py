import pytest

from roomy_core.specialists import builtin
from roomy_orchestrator.specialists.choice import choose, requested


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("È plausibile che sopravviva tre ore? Chiedi al medico.", "medicine"),
        ("chiedi al medico e allo storico se regge", "medicine history"),
        ("Puoi chiedere all'avvocato?", "law"),
        ("Chiedilo al medico legale", "forensics"),
        ("Vorrei un parere dello psicologo", "psychology"),
        ("Senti anche il geografo, per favore", "geography"),
        ("Ask the doctor, the historian and the lawyer.", "medicine history law"),
        ("Could you check this with a military expert?", "military"),
        ("Is it right? Please ask the continuity specialist", "continuity"),
        ("Ask the doctor about the history of the wound", "medicine"),
        ("Perché Pinocchio chiede al medico una pallina di zucchero?", ""),
        ("Why does she ask the doctor to leave?", ""),
        ("Don't ask the doctor. Non chiedere allo storico.", ""),
        ("Chi è il medico?", ""),
        ("Senti, la storia regge? E senti, il medico è credibile?", ""),
        ("Ask yourself. Law is not the point.", ""),
    ],
)
def test_specialists_asked_for_in_so_many_words(question, expected):
    assert requested(question, [], builtin()) == expected.split()


def test_a_specialist_that_is_switched_off_is_not_consulted():
    available = {key: each for key, each in builtin().items() if key != "medicine"}
    assert requested("Chiedi al medico", ["medicine", "law"], available) == ["law"]


def chosen(ids, required=()):
    entries = [{"id": each, "task": f"do {each}"} for each in ids.split()]
    return {each.id: each.task for each in choose(entries, required, builtin(), "the question", 5)}


def test_unknown_and_repeated_ids_are_dropped():
    assert list(chosen("law astrology Law medicine")) == ["law", "medicine"]


def test_the_authors_choice_survives_the_cap_and_the_order_stays():
    result = chosen("law history science military language geography", required=["geography", "medicine"])
    assert list(result) == ["law", "history", "science", "geography", "medicine"]
    assert (result["geography"], result["medicine"]) == ("do geography", "the question")
