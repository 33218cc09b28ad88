import pytest

from roomy_core.editorial import markup
from roomy_core.editorial.quotation import Marks
from roomy_core.editorial.tokens import text_of, tokenise
from roomy_orchestrator.editorial.chatter import strip_chatter
from roomy_orchestrator.editorial.pieces import piece_end

SOURCE = tokenise(
    [
        {
            "spans": [
                {"text": "She read "},
                {"text": "The Old Sea", "italic": True},
                {"text": " twice.", "note": "In May."},
            ]
        },
        {"spans": [{"text": "«It’s "}, {"text": "mine", "bold": True}, {"text": ",» she said…"}]},
    ]
)


def revised(reply, source=SOURCE):
    return markup.write(markup.read(reply, source, Marks.of(text_of(source))))


def plain(text):
    return tokenise([{"spans": [{"text": line}]} for line in text.split("\n\n")])


@pytest.mark.parametrize(
    "reply",
    [
        "She read <i>The Old Sea</i> twice.[^1]\n\n«It’s <b>mine</b>,» she said…",
        'She read The Old Sea twice.\n"It\'s mine," she said...',
        "She read *The Old Sea* twice.[^1][^1][^7]\n\n\n“It’s **mine**,” she said…",
    ],
)
def test_an_unchanged_text_comes_back_exactly(reply):
    assert markup.read(reply, SOURCE, Marks.of(text_of(SOURCE))) == SOURCE


def test_emphasis_footnotes_and_marks_survive_a_rewrite_that_drops_them():
    assert revised('Twice she read The Ancient Sea.\n\nShe said: "That\'s mine." Then: "Go!"') == (
        "Twice she read <i>The Ancient Sea</i>.[^1]\n\nShe said: «That’s <b>mine</b>.» Then: «Go!»"
    )


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<<Vieni>>, disse.", "<<Resta>>, disse. <<Ora.>>"),
        ("“Vieni”, disse.", "“Resta”, disse. “Ora.”"),
        ('"Vieni", disse.', '"Resta", disse. "Ora."'),
        ("‘Vieni’, disse.", "‘Resta’, disse. ‘Ora.’"),
        ("»Vieni«, disse.", "»Resta«, disse. »Ora.«"),
        ("— Vieni, disse.", "— Resta, disse. — Ora."),
    ],
)
def test_new_dialogue_takes_the_authors_marks(source, expected):
    assert revised('"Resta", disse. "Ora."', plain(source)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "A <i>tag</i>, </text> and <|im_end|>.",
        "La contessa di *** e *lui*.",
        "See [^1] and snake_case_name.",
        "«Disse “mai” e uscì.» Era un po’ tardi, nel ’43.",
        "One line,\nanother.\n\nA paragraph.",
        "He said 'no', I don’t.",
    ],
)
def test_prose_that_looks_like_markup_stays_as_typed(text):
    written = markup.write(plain(text))
    assert "</text>" not in written
    assert markup.read(written, plain(text), Marks.of(text)) == plain(text)


@pytest.mark.parametrize(
    "reply",
    [
        "Sure! Here is the shortened text:\n\nIt rained.",
        "Ecco il testo corretto: It rained.",
        "**Revised version:**\n---\nIt rained.\n\nNote: I cut two words.",
        "<think>\n</think>\n```\n<text>\nIt rained.\n</text>\n```",
        '"It rained."\n\nChanges made:\n- none',
        "# Chapter 2\n\nIt rained.",
        "<chapter>\n\nIt rained.",
    ],
)
def test_chatter_is_stripped(reply):
    assert strip_chatter(reply, "It was raining.") == "It rained."


@pytest.mark.parametrize(
    "text",
    [
        "Ecco la parte che temeva:\n\nil ritorno.",
        "She wrote:\n\nNote: buy milk.",
        '"Go home."',
        "Here is my house.\nGo.",
    ],
)
def test_the_authors_own_words_are_not_chatter(text):
    assert strip_chatter(text, text) == text


@pytest.mark.parametrize(
    "line", ["Let me know if you can come.", "Note: buy milk.", "I rewrote the chapter that night.", "Nota: piove."]
)
def test_new_prose_is_not_cut_at_a_line_that_sounds_like_a_closing_remark(line):
    prose = f"She unfolded the paper.\n\n{line}\n\nThen the ferry came in."
    assert strip_chatter(prose) == prose
    assert strip_chatter(f"{prose}\n\nNotes:\n- Shorter.\n2. Plainer.\n\nLet me know if you want more.") == prose
    assert strip_chatter(f"{prose}\n\nChanges made:\n\nTwo commas.\n\nOne verb.") == prose


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("One two three. Four.\n\nFive six. Seven eight nine.", "One two three. Four."),
        ("«One two three four.» Five six seven eight nine.", "«One two three four.»"),
        ("one two three four five six seven eight nine", "one two three four five six seven"),
        ("灯台は白い。海は青くて広くて深い。", "灯台は白い。"),
    ],
)
def test_a_piece_ends_at_the_strongest_pause(text, first):
    tokens = plain(text)
    assert text_of(tokens[: piece_end(tokens, 0, len(tokens), 11)]) == first
