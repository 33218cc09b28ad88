"""What each format hides, doubles or disguises."""

import pytest

from roomy_gateway.documents.reading import read_manuscript
from tests.support.documents import docx, epub, odt, para, paragraphs, run, texts

RAIN = "Pioveva da tre giorni sul porto, e nessuno usciva di casa."
UNDERLINED = '<w:u w:val="single"/>'


def word(*body, **parts):
    return read_manuscript(docx(*body, **parts), "a.docx")


def titles(book):
    return [chapter.title for chapter in book.chapters]


def report(book):
    return {notice.code: notice for notice in book.report}


def scene_sizes(book):
    return [len(scene.paragraphs) for chapter in book.chapters for scene in chapter.scenes]


@pytest.mark.parametrize("style", ["Titolo1", "Mio", "Figlio"])
def test_word_headings_are_known_by_name_outline_level_or_inheritance(style):
    styles = (
        '<w:style w:styleId="Titolo1"><w:name w:val="heading 1"/></w:style>'
        '<w:style w:styleId="Mio"><w:name w:val="Mio"/><w:pPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
        '<w:style w:styleId="Figlio"><w:name w:val="Figlio"/><w:basedOn w:val="Mio"/></w:style>'
    )
    book = word(para("Il porto", style), para(RAIN), para("La nave", style), para(RAIN), styles=styles)
    assert titles(book) == ["Il porto", "La nave"]


def test_tracked_changes_are_accepted_and_reported():
    deleted = "<w:del><w:r><w:delText>verdi</w:delText></w:r></w:del>"
    book = word(f"<w:p>{run('Occhi ')}{deleted}<w:ins>{run('grigi')}</w:ins>{run('.')}</w:p>")
    assert texts(book) == ["Occhi grigi."]
    assert "revisions_accepted" in report(book)


def test_moved_text_appears_once_and_a_deleted_paragraph_mark_joins():
    book = word(
        f"<w:p><w:moveFrom>{run('Uscì. ')}</w:moveFrom>{run('Pioveva.')}</w:p>",
        para("Prese il cappello. ", layout="<w:rPr><w:del/></w:rPr>"),
        f"<w:p><w:moveTo>{run('Uscì.')}</w:moveTo></w:p>",
    )
    assert texts(book) == ["Pioveva.", "Prese il cappello. Uscì."]


def test_an_empty_paragraph_breaks_a_scene_unless_every_paragraph_has_one():
    book = word(para(RAIN) * 3, para(), para(RAIN) * 2)
    assert scene_sizes(book) == [3, 2]
    assert report(book)["blank_line_breaks"].count == 1
    assert scene_sizes(word((para(RAIN) + para()) * 5)) == [5]
    assert scene_sizes(word((para(RAIN) + para()) * 3, para(), (para(RAIN) + para()) * 2)) == [3, 2]


def test_a_link_target_is_not_an_empty_paragraph():
    assert scene_sizes(word(para(RAIN) * 3, '<w:p><w:bookmarkStart w:name="page5"/></w:p>', para(RAIN) * 2)) == [5]


def test_the_border_that_word_makes_of_three_asterisks_breaks_a_scene():
    ruled = para(RAIN, layout='<w:pBdr><w:bottom w:val="dotted"/></w:pBdr>')
    boxed = para(RAIN, layout='<w:pBdr><w:top w:val="single"/><w:bottom w:val="single"/></w:pBdr>')
    assert scene_sizes(word(para(RAIN), ruled, boxed, para(RAIN))) == [2, 2]


@pytest.mark.parametrize("style", ["TOC1", ""])
def test_a_contents_list_does_not_double_the_chapters(style):
    names = [f"Capitolo {number}" for number in range(1, 31)]
    entries = [para(f"{name}\t{at * 9 + 3}", style) for at, name in enumerate(names)]
    book = word(*entries, *(para(name) + para(RAIN) for name in names))
    assert titles(book) == names
    assert texts(book) == [RAIN] * 30
    assert report(book)["contents_skipped"].count == 30


def test_a_text_without_headings_is_one_chapter_with_suggested_splits():
    prose = [RAIN] * 40 + ["Tre anni dopo la nave tornò."] + [RAIN] * 40
    book = read_manuscript("\n\n".join(prose).encode(), "a.txt")
    assert (len(book.chapters), texts(book)) == (1, prose)
    assert report(book)["suggested_splits"].paragraphs == (40,)


def test_a_footnote_is_kept_apart_from_the_name_that_carries_it():
    mark = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    note = f'<w:footnote w:id="2">{para("Allora austriaca.")}</w:footnote>'
    book = word(f"<w:p>{run('Tornò a Trieste')}{mark}{run(' in treno.')}</w:p>", footnotes=note)
    assert texts(book) == ["Tornò a Trieste in treno."]
    assert paragraphs(book)[0]["spans"][1] == {"text": "", "note": "Allora austriaca."}


@pytest.mark.parametrize("wrapper", ["smartTag", "customXml", "hyperlink", "notYetInvented"])
def test_text_inside_any_wrapper_is_read(wrapper):
    inline = f"<w:p>{run('Tornò a ')}<w:{wrapper}>{run('Trieste')}</w:{wrapper}>{run('.')}</w:p>"
    assert texts(word(f"<w:sdt><w:sdtContent>{inline}</w:sdtContent></w:sdt>")) == ["Tornò a Trieste."]


def test_hidden_text_is_set_aside_and_underlining_is_italic():
    book = word(f"<w:p>{run('Era ')}{run('forse ', '<w:vanish/>')}{run('lei.', UNDERLINED)}</w:p>")
    assert paragraphs(book) == [{"spans": [{"text": "Era "}, {"text": "lei.", "italic": True}]}]
    assert "hidden_text_skipped" in report(book)


def test_a_hidden_section_is_set_aside():
    hidden = '<text:section text:display="none"><text:p>Da riscrivere.</text:p></text:section>'
    book = read_manuscript(odt(f"<text:p>{RAIN}</text:p>", hidden), "a.odt")
    assert (texts(book), "hidden_text_skipped" in report(book)) == ([RAIN], True)


def test_an_inserted_symbol_is_read_as_what_it_draws():
    alpha, omega, flower = (
        f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'
        for font, code in (("Symbol", "F061"), ("Symbol", "F057"), ("Wingdings", "F061"))
    )
    book = word(f"<w:p>{run('Da ')}{alpha}{run(' a ')}{omega}{run('.')}</w:p><w:p>{flower}</w:p>", para(RAIN))
    assert (texts(book), scene_sizes(book)) == (["Da α a Ω.", RAIN], [1, 1])


def test_dialogue_that_a_word_processor_made_a_list_keeps_its_dash():
    numbering = (
        '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:numFmt w:val="bullet"/><w:lvlText w:val="-"/></w:lvl>'
        '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    )
    item = para("Vieni?", layout='<w:numPr><w:numId w:val="1"/></w:numPr>')
    assert texts(word(item, numbering=numbering)) == ["- Vieni?"]
    styles = (
        '<text:list-style style:name="dash"><text:list-level-style-bullet text:bullet-char="–"/></text:list-style>'
        '<text:list-style style:name="year"><text:list-level-style-number style:num-format="1" style:num-suffix="."'
        ' text:start-value="1943"/></text:list-style>'
    )
    listed = '<text:list text:style-name="{}"><text:list-item><text:p>{}</text:p></text:list-item></text:list>'
    data = odt(listed.format("dash", "Vieni?"), listed.format("year", "La guerra."), styles=styles)
    assert texts(read_manuscript(data, "a.odt")) == ["– Vieni?", "1943. La guerra."]


def test_an_epub_is_read_in_the_order_of_its_spine_and_without_its_navigation():
    pages = {name: f"<h1>{name}</h1><p>{RAIN}</p>" for name in ("Sera", "Alba", "Giorno")}
    pages["nav"] = '<nav epub:type="toc"><ol><li><a href="Sera.xhtml">Vai</a></li></ol></nav>'
    book = read_manuscript(epub(pages, ["Alba", "Giorno", "Sera"]), "a.epub")
    assert (titles(book), texts(book)) == (["Alba", "Giorno", "Sera"], [RAIN] * 3)


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize(
    "line",
    [
        "<<Vieni>> disse.",
        "- Vieni? - chiese.",
        "1943. La guerra.",
        "\tUn paragrafo rientrato.",
        "Il conte di ***, poi f***ing.",
        "<script>alert(1)</script> scrisse.",
        "Firmò nome_e_cognome, 2 * 3 * 4.",
    ],
)
def test_prose_that_looks_like_markup_stays_as_typed(name, line):
    book = read_manuscript(f"{RAIN}\n\n{line}\n\n{RAIN}".encode(), name)
    assert paragraphs(book) == [{"spans": [{"text": text}]} for text in (RAIN, line.strip(), RAIN)]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
@pytest.mark.parametrize("separator", ["\n---\n", "\n\n#\n\n"])
def test_a_rule_or_a_lone_hash_is_a_scene_break_and_not_a_heading(name, separator):
    book = read_manuscript(f"{RAIN}{separator}{RAIN}".encode(), name)
    assert (titles(book), scene_sizes(book)) == ([""], [1, 1])


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_no_break_space_may_follow_the_hashes_of_a_heading(name):
    text = f"#\xa0Il porto\n\n{RAIN}\n\n# La nave\n\n{RAIN}"
    assert titles(read_manuscript(text.encode(), name)) == ["Il porto", "La nave"]


def test_markdown_as_google_docs_pandoc_and_obsidian_write_it():
    text = (
        "---\ntitle: 'L''attesa'\n---\n\n# **Capitolo 1** {#capitolo-1}\n\n![][image1]\n\n"
        "--- Corri\\! --- disse [[Marta Neri|Marta]] a `<abbr>`{=html}Mr.`</abbr>`{=html} [[Gray]].\n\n"
        "![Mappa](https://example.org/a.png){width=50%}\n\n#Capitolo 2\n\n[]{#p5}Pioveva.\n\n"
        "[image1]: <data:image/png;base64,AAAA>\n"
    )
    book = read_manuscript(text.encode(), "a.md")
    assert (book.title, titles(book)) == ("L'attesa", ["Capitolo 1", "Capitolo 2"])
    assert texts(book) == ["— Corri! — disse Marta a Mr. Gray.", "Pioveva."]
    assert report(book)["images_skipped"].count == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_wrapped_lines_rejoin_in_any_encoding(encoding):
    text = "«Perché è così tardi?» chiese _lei_, e guardò l’orologio della\r\nstazione, che era fermo da anni.\r\n"
    assert paragraphs(read_manuscript(text.encode(encoding), "a.txt"))[0]["spans"] == [
        {"text": "«Perché è così tardi?» chiese "},
        {"text": "lei", "italic": True},
        {"text": ", e guardò l’orologio della stazione, che era fermo da anni."},
    ]


def test_accents_are_composed_and_soft_hyphens_dropped():
    assert texts(word(f"<w:p>{run('Nicco' + chr(0xAD) + 'lo')}{run(chr(0x300) + ' rise.')}</w:p>")) == ["Niccolò rise."]


def test_chapters_pasted_together_keep_their_own_notes():
    text = "# Uno\n\nPioveva.[^1]\n\n[^1]: A Trieste.\n\n# Due\n\nNevicava.[^1]\n\n[^1]: A Udine.\n"
    book = read_manuscript(text.encode(), "a.md")
    assert [paragraph["spans"][-1]["note"] for paragraph in paragraphs(book)] == ["A Trieste.", "A Udine."]
