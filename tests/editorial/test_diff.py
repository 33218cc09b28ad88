import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomy_core.editorial.diff import Proposal, compare, count_changes
from roomy_core.editorial.tokens import assemble, covering, text_of, tokenise
from roomy_core.prose import plain_text, tidy
from roomy_gateway.editorial.tracked import write_tracked
from tests.support.documents import read_with_pandoc

PIECES = ["la", "sea", "l’ora", "è", "灯台", "«", "»", ".", ",", " ", " ", " ", "  ", "\n", "<b>", "&", "😀", "_"]
spans = st.fixed_dictionaries(
    {"text": st.lists(st.sampled_from(PIECES), max_size=8).map("".join)},
    optional={"italic": st.booleans(), "bold": st.booleans(), "note": st.sampled_from(["a", "b"])},
)
texts = st.lists(st.fixed_dictionaries({"spans": st.lists(spans, max_size=3)}), min_size=1, max_size=4).map(tidy)


def prose(text):
    return [{"spans": [{"text": line}]} for line in text.split("¶")]


def diff(old, new):
    return compare(tokenise(old), tokenise(new))


def changes(old, new):
    found = diff(prose(old), prose(new))
    return [(plain_text(each["old"]), plain_text(each["new"])) for each in found if each["new"] is not None]


@given(texts, texts, texts)
def test_accepting_all_gives_the_proposal_and_rejecting_all_the_original(shared, old, new):
    old, new = old + shared, shared + new
    proposal = Proposal(diff(old, new))
    assert proposal.text(proposal.fitting) == new
    assert proposal.text(()) == old
    assert count_changes(diff(old, old)) == 0


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("I recieve a beleif.", "I receive a belief.", [("recieve", "receive"), ("beleif", "belief")]),
        ("It was very very cold.", "It was very cold.", [("very ", "")]),
        (
            "Then he opened the window.",
            "Then he slammed the shutters.",
            [("opened", "slammed"), ("window", "shutters")],
        ),
        ("One.¶Two.¶Three.", "One.¶Three.", [("Two.\n\n", "")]),
        (
            "Yes. He went to the door and then he knocked.",
            "Yes. She crept to the gate but then we ran.",
            [("He went to the door and then he knocked", "She crept to the gate but then we ran")],
        ),
        ("One.", "One.¶Two.", [("", "\n\nTwo.")]),
        ("He ran. She stayed.", "He ran.¶She stayed.", [(" ", "\n\n")]),
        (
            "So, walking slowly, thinking hard.",
            "So, at a crawl, lost in thought.",
            [("walking slowly, thinking hard", "at a crawl, lost in thought")],
        ),
    ],
)
def test_changes_are_words_and_phrases(old, new, expected):
    assert changes(old, new) == expected


def test_a_selection_grows_to_whole_words():
    tokens = tokenise(prose("Più in là.¶Il mare era calmo."))
    assert text_of(tokens[slice(*covering(tokens, 17, 22))]) == "mare era"
    assert text_of(tokens[slice(*covering(tokens, 10, 15))]) == "Il"


def test_a_change_fits_an_edited_text_only_where_its_surroundings_stand():
    old = "Teh sea was calm that day.¶A gull flew over teh old harbour wall.¶Teh end came."
    segments = diff(prose(old), prose(old.replace("Teh", "The").replace("teh", "the")))
    proposal = Proposal(segments, current=prose("New start.¶" + old.replace("old", "ruined") + "¶More."))
    assert list(proposal.fitting) == [0, 2]
    assert proposal.text({0, 1, 2}) == prose(
        "New start.¶The sea was calm that day.¶A gull flew over teh ruined harbour wall.¶The end came.¶More."
    )


def test_leaving_untouched_paragraphs_whole_changes_no_outcome(monkeypatch):
    def outcomes():
        rng = random.Random(2)
        for _ in range(200):
            old = [" ".join(f"w{rng.randrange(500)}" for _ in range(15)) + "." for _ in range(6)]
            old[4] = old[1]
            new, current = list(old), list(old)
            for side in (new, new, current):
                at = rng.randrange(len(side))
                side[at] = side[at].replace(" w", rng.choice([" x", "¶w", " and w"]), rng.randint(1, 2))
            proposal = Proposal(diff(*(prose("¶".join(side)) for side in (old, new))), current=prose("¶".join(current)))
            yield list(proposal.fitting), proposal.text(proposal.fitting)

    coarse = list(outcomes())
    monkeypatch.setattr("roomy_core.editorial.diff._LONG_PARAGRAPH", 10**9)
    assert coarse == list(outcomes())


def _written(rng):
    words = []
    for _ in range(rng.randint(5, 40)):
        word = rng.choice(["sea", "l’ora", "perché", "<<Vieni>>", "R&D", "the", "a", "gull", "«No»"])
        look = rng.choices([{}, {"italic": True}, {"bold": True}, {"note": f"Note {rng.random()}"}], [20, 2, 1, 1])[0]
        words.append(({"text": word, **look}, rng.choice(["", "", "", ",", "."]), rng.choice("       ¶")))
    return words


def _paragraphs(words):
    paragraphs = [{"spans": []}]
    for index, (span, mark, gap) in enumerate(words, 1):
        paragraphs[-1]["spans"] += [span, {"text": mark + " " * (gap == " " and index < len(words))}]
        if gap == "¶" and index < len(words):
            paragraphs.append({"spans": []})
    return tidy(paragraphs)


def test_pandoc_reads_the_tracked_changes_as_the_proposal_or_the_original():
    rng, olds, news = random.Random(6), [], []
    for _ in range(200):
        old = _written(rng)
        new = list(old)
        for _ in range(rng.randint(0, 5)):
            at = rng.randrange(len(new) + 1)
            new[at : at + rng.randint(0, 6)] = _written(rng)[: rng.randint(0, 4)]
        olds.append(_paragraphs(old))
        news.append(_paragraphs(new or old))
    data = write_tracked("Sea", "it", [diff(old, new) for old, new in zip(olds, news, strict=True)])
    for choice, scenes in (("accept", news), ("reject", olds)):
        expected = [paragraph for scene in scenes for paragraph in (*prose("* * *"), *scene)][1:]
        assert read_with_pandoc(data, choice) == expected


def test_a_long_scene_with_no_paragraph_in_common_is_still_compared_by_word():
    rng = random.Random(1)
    old = [f"w{rng.randrange(3000)}" for _ in range(20_000)]
    new = [word if index % 50 else "x" for index, word in enumerate(old)]
    segments = diff(prose(" ".join(old)), prose(" ".join(new)))
    assert count_changes(segments) == 400
    assert Proposal(segments).text(range(400)) == assemble(tokenise(prose(" ".join(new))))
