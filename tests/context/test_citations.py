import pytest

pytestmark = pytest.mark.parametrize("dialect", ["sqlite"], indirect=True)

TEXT = "«Non c’è più tempo», disse Marta. She didn’t wait for the ferry."


async def test_markers_lead_to_the_passages_that_were_sent(desk):
    novel = await desk("First.", TEXT)
    answer = "She left [2.1], or not [1.1, 7.3]. See [3] and [a.b]."
    citations = await novel.check(answer, (await novel.context("Well?")).sources)
    assert [(answer[each["answer_start"] : each["answer_end"]], each["verified"]) for each in citations] == [
        ("[2.1]", True),
        ("[1.1, ", True),
        ("7.3]", False),
    ]
    place = {"chapter_id": novel.chapters[1], "scene_id": novel.scenes[1], "start": 0, "end": len(TEXT)}
    assert citations[0]["place"] == place


async def test_quotations_are_checked(desk):
    novel = await desk("First.", TEXT)
    await novel.add("Marta", "Keeps seven hives of bees.")
    verdicts = {
        'Dice "non c\'è  più tempo".': [True],
        "“She didn't wait … the ferry” and «she waited for the ferry».": [True, False],
        "It says 'she didn't wait for the train' there.": [False],
        "He writes:\n\n> She didn't wait for the train.": [False],
        "He writes:\n\n> “She didn't wait for the ferry.”": [True],
        "The word \"liminal\" fits Marta's mood and the others' too.": [],
        'She is "furious" [2.1].': [False],
        'You could try "she ran for the ferry".': [],
        "Potresti scrivere: «il tempo era finito».": [],
        'You could have her say "the ferry can wait".': [],
        'Where she says this, try "the ferry can wait".': [],
        'Consider the moment when she says "the ferry can wait".': [False],
        'You can see it in "the ferry can wait".': [False],
        "Marta prova paura: «il tempo era finito».": [False],
        "Dice <<il tempo era finito>>.": [False],
        'Yes, she says "the lost blue ticket" twice.': [False],
        '«Non c’è più tempo» [2.1] ("There is no time left"), and "so she ran home".': [True, False],
        '«Il tempo era finito» ("The time was over").': [False, False],
        'Your notes say Marta "keeps seven hives".': [],
        'You ask about "the lost blue ticket".': [],
        '"[Marta] didn\'t wait for the ferry"': [True],
        "'Ntoni è stanco e un po' triste, come nell''800 e negli anni '90 e' normale.": [],
        "No quotation at all.": [],
    }
    for answer, expected in verdicts.items():
        citations = await novel.check(answer, question="Where is the lost blue ticket?")
        assert [each["verified"] for each in citations if each["kind"] == "quotation"] == expected, answer


async def test_a_true_quotation_has_both_its_places(desk):
    novel = await desk("She didn’t wait for the ferry.", TEXT)
    answer = '🙂 "she didn\'t wait" [2.1]'
    quotation, _ = await novel.check(answer, (await novel.context("Well?")).sources)
    assert answer[quotation["answer_start"] : quotation["answer_end"]] == "she didn't wait"
    assert quotation["place"]["scene_id"] == novel.scenes[1]
    assert TEXT[quotation["place"]["start"] : quotation["place"]["end"]] == "She didn’t wait"


@pytest.mark.parametrize(("read", "verified"), [(0, False), (1, True)])
async def test_a_first_reader_cannot_quote_a_later_chapter(desk, read, verified):
    novel = await desk("First.", TEXT)
    [quotation] = await novel.check('"wait for the ferry"', as_of=novel.chapters[read])
    assert quotation["verified"] is verified
