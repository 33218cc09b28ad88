import re

import pytest
from playwright.async_api import expect

from tests.manuscript.desk import BOAT, CHAPTERS, HARBOUR, LETTER, NIGHT, TRIAL, Desk
from tests.support.browser import screenshots
from tests.support.world import book

FROM_WORD = """<html><head><style>p.MsoNormal {color: red}</style></head><body><!--StartFragment-->
<p class=MsoNormal><span style='font-family:Arial;color:red'>A
<i style='mso-bidi-font-style:normal'>Trieste</i><a href="#_ftn1" style='mso-footnote-id:ftn1'><span>[1]</span></a>
<del>mai </del><span style='font-weight:700'>piove</span>.</span><img src="data:,"><o:p></o:p></p>
<p class=MsoNormal><o:p>&nbsp;</o:p></p>
<b style="font-weight:normal"><h1><a href="/elsewhere">&lt;&lt;Vieni&gt;&gt;</a></h1></b>
<div style='mso-element:footnote-list'><hr><div id=ftn1><p><a href="#_ftnref1">[1]</a> Il porto.</p></div></div>
<!--EndFragment--></body></html>"""

DAYS = ("At first", "The next morning", "Two days later")

PASTE = """(element, html) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/html", html);
    element.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}));
}"""


@pytest.fixture
async def desk(author, page):
    desk = await Desk.of(author, book(CHAPTERS))
    await page.goto(f"{desk.path}/manuscript")
    await expect(scene(page)).to_have_text(HARBOUR)
    return desk


def scene(page, number=1):
    return page.get_by_role("textbox", name=f"Scene {number}")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def append(page, text):
    await scene(page).focus()
    await page.keyboard.press("Control+End")
    await page.keyboard.type(text)


async def saved(page):
    await expect(page.get_by_test_id("save-state")).to_have_text("Saved")


async def choose(page, menu, item):
    await button(page, menu).click()
    await page.get_by_role("menuitem", name=item).click()


async def test_writing_is_saved_with_its_styles_and_an_earlier_version_comes_back(page, desk):
    await append(page, " *Sì*, ")
    await page.keyboard.press("Control+i")
    await page.keyboard.type("davvero")
    await button(page, "Footnote").click()
    await page.get_by_role("textbox", name="Footnote").fill("A note.")
    await button(page, "Save").click()
    await saved(page)
    [paragraph] = (await desk.read(f"/scenes/{desk.scenes[0]}"))["paragraphs"]
    styled = [{"text": "davvero", "italic": True}, {"text": "", "note": "A note."}]
    assert paragraph["spans"] == [{"text": f"{HARBOUR} *Sì*, "}, *styled]
    await expect(page.get_by_role("article")).to_contain_text("32 words")
    await screenshots(page, "manuscript")

    await button(page, "History").click()
    await page.get_by_role("button", name="Imported").click()
    await page.get_by_role("tab", name="Changes since").click()
    await expect(page.locator("ins")).to_contain_text("davvero")
    await screenshots(page, "manuscript-history")
    await button(page, "Restore this version").click()
    await expect(scene(page)).to_have_text(HARBOUR)


async def test_a_paste_from_word_keeps_only_prose_styles_and_notes(page, desk):
    await scene(page).focus()
    await page.keyboard.press("Control+a")
    await scene(page).evaluate(PASTE, FROM_WORD)
    await expect(scene(page)).to_contain_text("Trieste")
    await saved(page)
    first, second = (await desk.read(f"/scenes/{desk.scenes[0]}"))["paragraphs"]
    assert first["spans"] == [
        {"text": "A "},
        {"text": "Trieste", "italic": True},
        {"text": "", "note": "Il porto."},
        {"text": " "},
        {"text": "piove", "bold": True},
        {"text": "."},
    ]
    assert second["spans"] == [{"text": "<<Vieni>>"}]


async def test_a_stale_tab_keeps_both_texts_whichever_is_chosen(page, desk):
    await desk.save(desk.scenes[0], "From the laptop.")
    await append(page, " Mine.")
    await expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    await screenshots(page, "manuscript-conflict")
    await button(page, "Use the other text").click()
    await expect(scene(page)).to_have_text("From the laptop.")
    assert await desk.history(desk.scenes[0]) == [f"{HARBOUR} Mine.", "From the laptop.", HARBOUR]

    await desk.save(desk.scenes[0], "From the phone.")
    await append(page, " Again.")
    await button(page, "Keep my text").click()
    await saved(page)
    assert (await desk.history(desk.scenes[0]))[:2] == ["From the laptop. Again.", "From the phone."]


async def test_words_typed_offline_survive_a_lost_reply_and_a_closed_tab(page, desk):
    async def lose_reply(route):
        await route.fetch()
        await route.abort()

    await page.route("**/text", lambda route: route.abort())
    await page.route("**/text", lose_reply, times=1)
    await append(page, " One.")
    await expect(page.get_by_test_id("save-state")).to_have_text("Not saved")
    await page.keyboard.type(" Two.")
    await page.goto("about:blank")

    again = await page.context.new_page()
    await again.goto(f"{desk.path}/manuscript")
    await expect(scene(again)).to_have_text(f"{HARBOUR} One. Two.")
    await saved(again)
    assert (await desk.texts())[0][0] == f"{HARBOUR} One. Two."
    assert "Two." not in await again.evaluate("JSON.stringify(localStorage)")


async def test_text_typed_into_a_scene_deleted_elsewhere_becomes_a_new_scene(page, desk):
    await desk.call("DELETE", f"/scenes/{desk.scenes[0]}")
    await append(page, "!")
    await button(page, "Add it as a new scene").click()
    await expect(scene(page, 3)).to_have_text(f"{HARBOUR}!")


async def test_the_structure_is_mended_by_keyboard_and_mouse(page, desk):
    outline = page.get_by_role("navigation", name="Outline")
    await page.goto(f"{desk.path}/manuscript/{desk.scenes[0]}?start={HARBOUR.index('Her')}")
    await choose(page, "Split at the caret", "Start a new scene here")
    await expect(scene(page, 2)).to_have_text("Her eyes were green as bottle glass.")
    await expect(scene(page)).to_have_text("Anna ran down to the harbour before dawn.")
    await choose(page, "Actions for Scene 2", "Merge into the scene before")
    await expect(scene(page, 2)).to_have_text(BOAT)

    await outline.get_by_role("link", name="Scene 2").drag_to(outline.get_by_role("link", name="Chapter 2"))
    await expect(scene(page, 2)).to_be_hidden()
    await outline.get_by_role("link", name="Chapter 1").focus()
    for place in (1, 2):
        await page.keyboard.press("Alt+ArrowDown")
        await expect(outline.get_by_role("link").nth(place)).to_be_focused()

    await choose(page, "Chapter actions", "Title, kind and place")
    await page.get_by_label("Title", exact=True).fill("<b>Coda</b>")
    await page.get_by_label("Kind", exact=True).select_option("epilogue")
    await button(page, "Save").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("<b>Coda</b>")
    await choose(page, "Chapter actions", "Delete")
    await button(page, "Delete").click()
    await expect(scene(page)).to_have_text(LETTER)
    await choose(page, "Manuscript actions", "Cuts")
    await screenshots(page, "manuscript-cuts")
    await button(page, "Put back").click()
    await expect(scene(page)).to_contain_text("Anna ran")
    assert await desk.texts() == [[NIGHT, BOAT], [LETTER, TRIAL], [HARBOUR.replace(" Her", "\n\nHer")]]


async def test_a_new_draft_shows_its_changes_first_and_can_be_exported(page, desk):
    await append(page, " Typed here.")
    await choose(page, "Manuscript actions", "Import a new draft")
    draft = [[HARBOUR.replace("green", "grey")], *CHAPTERS[1:]]
    file = {"name": "draft.txt", "mimeType": "text/plain", "buffer": book(draft).encode()}
    await page.get_by_role("dialog").locator("input[type=file]").set_input_files(file)
    await expect(page.get_by_role("alert")).to_contain_text("replaces text that you wrote here")
    await expect(page.locator("ins")).to_have_text("grey")
    await screenshots(page, "manuscript-draft")
    await button(page, "Apply the draft").click()
    await expect(scene(page)).to_have_text(draft[0][0])

    await choose(page, "Manuscript actions", "Export")
    await page.get_by_label("Format").select_option("txt")
    async with page.expect_download() as started:
        await button(page, "Export").click()
    assert "eyes were grey" in (await (await started.value).path()).read_text()


async def test_links_and_search_open_a_passage_and_a_selection_goes_to_chat(page, desk):
    await desk.save(desk.scenes[2], "𝄞 first", "", "𝄞 the bells rang")
    await page.goto(f"{desk.path}/manuscript/{desk.scenes[2]}?start=17&end=22")
    await expect(scene(page).locator("mark")).to_have_text("bells")

    await page.get_by_role("searchbox", name="Search the novel").fill("pilot")
    await page.get_by_role("link", name="confessed").click()
    await expect(scene(page, 2).locator("mark")).to_have_text("pilot")
    await screenshots(page, "manuscript-search")

    await scene(page, 2).focus()
    await page.keyboard.press("Control+a")
    await button(page, "Ask about this").click()
    await expect(page).to_have_url(re.compile("/chat/"))
    await expect(page.get_by_text(TRIAL).first).to_be_visible()


async def test_a_file_without_headings_is_divided_where_suggested(page, author):
    days = [f"{start} the tide turned." + f"\n\n{HARBOUR} {BOAT} {NIGHT}" * 20 for start in DAYS]
    novel = await author.import_novel("\n\n".join(days))
    await page.goto(f"/novels/{novel['id']}/manuscript")
    await choose(page, "Chapter actions", "Suggest where to split")
    await expect(page.get_by_role("checkbox")).to_have_count(2)
    await screenshots(page, "manuscript-splits")
    await button(page, "Split at the ticked places").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("Chapter 2")
    chapters = (await author.read(f"/novels/{novel['id']}"))["chapters"]
    assert [chapter["words"] for chapter in chapters] == [len(day.split()) for day in days]


async def test_signs_that_a_keyboard_lacks_go_at_the_caret_or_around_the_selection(page, desk):
    await append(page, " ")
    await choose(page, "Quotation marks and dashes", "« »")
    await choose(page, "Quotation marks and dashes", "È")
    await page.keyboard.type(" tardi")
    await expect(scene(page)).to_have_text(f"{HARBOUR} «È tardi»")
    await page.keyboard.press("Control+a")
    await choose(page, "Quotation marks and dashes", "“ ”")
    await saved(page)
    await page.reload()
    await expect(scene(page)).to_have_text(f"“{HARBOUR} «È tardi»”")
