import asyncio

from playwright.async_api import expect

from tests.support.browser import screenshots
from tests.support.provider import Reply
from tests.support.reviews import CHAPTERS, GREEN, SLOW, Editor, Reviewed, section
from tests.support.world import book

MIDDLE = [[f"On day {n} Anna waited. " + "Marco mended the nets. " * (n * 7 % 11)] for n in range(1, 12)]
BOOK = book([*CHAPTERS[:2], *MIDDLE, CHAPTERS[2]])


async def test_a_review_from_the_estimate_to_the_passage(page, author, provider):
    editor, gate = Editor(), asyncio.Event()
    editor.assessment += ' <img src="x.png" onerror="alert(1)"> ![](x.png)'

    async def script(request):
        if "The trial" in section(request, "passage"):
            await gate.wait()
        return editor(request)

    provider.script = script
    novel = await Reviewed.of(author, BOOK, "The Customs House.txt")
    await novel.add("Anna")
    await page.goto(f"{novel.path}/reviews")
    await page.get_by_role("button", name="Start a review").click()
    await expect(page.get_by_role("dialog")).to_contain_text("14 chapters")
    await screenshots(page, "review-estimate")
    await page.get_by_role("button", name="Start", exact=True).click()
    await expect(page.get_by_text("13 of 14")).to_be_visible()
    await page.reload()
    await expect(page.get_by_text("13 of 14")).to_be_visible()
    await screenshots(page, "review-progress")
    gate.set()

    letter = page.get_by_role("article")
    await expect(letter).to_contain_text("a patient book about grief")
    await expect(letter.locator("img")).to_have_count(0)
    await expect(letter.get_by_role("img", name="Marco")).to_be_visible()
    await expect(letter.get_by_role("link")).to_have_text(["Anna"])
    await screenshots(page, "review-letter")
    await letter.get_by_role("group").first.press("ArrowRight")
    await expect(letter).to_contain_text("The ferry was late")
    await letter.get_by_role("img", name="Marco").scroll_into_view_if_needed()
    await screenshots(page, "review-charts")

    counting = letter.get_by_role("listitem").filter(has_text="The counting stalls")
    await counting.get_by_role("button", name="Mark as deliberate").click()
    await letter.get_by_text("Marked as deliberate (1)").click()
    await screenshots(page, "review-findings")
    await counting.get_by_role("button", name="Raise it again").click()
    await expect(counting.get_by_role("button", name="Mark as deliberate")).to_be_visible()

    await page.get_by_role("button", name="Export").click()
    async with page.expect_download() as saved:
        await page.get_by_role("menuitem", name="Word").click()
    assert (await saved.value).suggested_filename.endswith(".docx")

    await novel.rewrite(novel.scenes[0], f"A new opening.\n\n{GREEN}")
    await letter.get_by_role("button", name=GREEN).click()
    await page.wait_for_url(f"**/manuscript/{novel.scenes[0]}?start=16&end={16 + len(GREEN)}")


async def test_an_incomplete_review_is_resumed_and_past_ones_are_kept(new_page, author, provider):
    provider.script = editor = Editor()
    novel = await Reviewed.of(author, book(CHAPTERS))
    await novel.review()
    provider.script = lambda r: Reply(finish="content_filter") if SLOW in section(r, "passage") else editor(r)
    await novel.review()
    page = await new_page(author, locale="it-IT")
    await page.goto(f"{novel.path}/reviews")
    await expect(page.get_by_role("alert")).to_contain_text("Non letti: Capitolo 2.")
    await screenshots(page, "review-incomplete")
    provider.script = editor
    await page.get_by_role("button", name="Riprendi").click()
    await expect(page.get_by_text("The counting stalls")).to_be_visible()
    await expect(page.get_by_role("alert")).to_have_count(0)
    await expect(page.get_by_role("button", name="Mondo e revisioni · lab")).to_be_visible()

    await page.get_by_role("button", name="Schede precedenti").click()
    await page.get_by_role("menuitemcheckbox", checked=False).click()
    for left in ("Nuova scheda", "Chiedi una scheda"):
        await page.get_by_role("button", name="Elimina").click()
        await page.get_by_role("dialog").get_by_role("button", name="Elimina").click()
        await expect(page.get_by_role("button", name="Schede precedenti")).to_have_count(0)
        await expect(page.get_by_role("button", name=left)).to_be_visible()
    assert (await novel.read("/reviews"))["items"] == []
