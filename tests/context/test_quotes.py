import pytest
from hypothesis import given
from hypothesis import strategies as st

from roomy_core.quotes import find_quote
from roomy_orchestrator.search.passages import MOST_WORDS, cut

TEXT = "Prima. " * 60 + "«Non c’è più tempo — disse lei —, perche\u0300 l’alba… è qui.» She said no. 林黛玉走进来。"


@pytest.mark.parametrize(
    ("quote", "expected"),
    [
        ("non c'è  più\ntempo - disse lei", "Non c’è più tempo — disse lei"),
        ("\"Non c'e' piu tempo\"", "Non c’è più tempo"),
        ("perché l'alba... è qui.", "perche\u0300 l’alba… è qui."),
        ("Non c’è […] l’alba", "Non c’è più tempo — disse lei —, perche\u0300 l’alba"),
        ("lei, perché", "lei —, perche\u0300"),
        ("黛玉走", "黛玉走"),
        ("he said no", None),
        ("She said not", None),
        ("l’alba … Non c’è", None),
        ("Non c’è tempo", None),
        (" … ", None),
    ],
)
def test_quotations(quote, expected):
    span = find_quote(TEXT, quote)
    assert (span and TEXT[span[0] : span[1]]) == expected


@given(st.lists(st.text("abèßİﬁ林", min_size=1, max_size=9), max_size=150), st.sampled_from([" ", ", ", "\n\n", "’"]))
def test_offsets_are_those_of_the_original(words, between):
    before = between.join(words) + " "
    assert find_quote(before + "Zoë’s  key" + between, "zoe's key") == (len(before), len(before) + 10)


@given(
    st.lists(st.sampled_from(["a ", "word ", "End. ", "\n\n", "林", "x" * 70, " "]), max_size=30), st.integers(1, 90)
)
def test_passages_lose_nothing_and_stay_short(pieces, times):
    text = "".join(pieces) * times
    passages = [text[start:end] for start, end in cut(text)]
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(0 < len(passage.split()) <= MOST_WORDS for passage in passages)
