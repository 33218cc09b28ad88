from pathlib import Path

from playwright.async_api import expect

from tests.support.browser import screenshots

STORY = "Chapter 1\n\nIt rained on the harbour.\n\n* * *\n\nMara waited.\n\nChapter 2\n\nThe boat came back empty.\n"


async def drop(page, name, text):
    files = await page.evaluate_handle(
        "([name, text]) => { const all = new DataTransfer(); all.items.add(new File([text], name)); return all }",
        [name, text],
    )
    await page.get_by_text("Drop your manuscript here").dispatch_event("drop", {"dataTransfer": files})


async def test_a_dropped_file_is_imported_and_a_bad_one_names_its_cause(page, author):
    await page.goto("/")
    await expect(page.get_by_role("button", name="Try the sample novel")).to_be_visible()
    await screenshots(page, "library-first-start")
    await drop(page, "Nothing.txt", "")
    await expect(page.get_by_role("alert")).to_contain_text("no text")

    await drop(page, "Harbour.txt", STORY)
    await expect(page.get_by_role("dialog")).to_contain_text("2 chapters · 3 scenes")
    await screenshots(page, "library-report")
    assert [novel["title"] for novel in (await author.read("/novels"))["items"]] == ["Harbour"]


async def test_the_sample_and_an_empty_novel_start_in_the_readers_language(new_page, author):
    page = await new_page(author, locale="it-IT")
    await page.goto("/library")
    await page.get_by_role("button", name="Prova il romanzo di esempio").click()
    await page.wait_for_url("**/chat/**")
    await page.get_by_role("link", name="Roomy").click()
    await page.get_by_role("button", name="Comincia un romanzo vuoto").click()
    await page.get_by_label("Titolo").fill("La casa sul molo")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("button", name="Scegli un romanzo")).to_have_text("La casa sul molo")
    await expect(page.get_by_role("textbox", name="Scena 1")).to_be_focused()
    await page.get_by_role("link", name="Chat").click()
    await expect(page.get_by_text("Non c’è ancora testo")).to_be_visible()
    await page.get_by_role("link", name="Roomy").click()
    await expect(page.get_by_role("listitem")).to_have_count(2)
    await screenshots(page, "library")
    assert {novel["language"] for novel in (await author.read("/novels"))["items"]} == {"it"}


async def test_a_novel_is_described_exported_and_deleted_only_when_confirmed(page, author):
    address = f"/novels/{(await author.import_novel(STORY, 'Harbour.txt'))['id']}"
    await page.goto(f"{address}/details")
    await page.get_by_label("Synopsis").fill("A boat returns without its crew.")
    await page.get_by_role("link", name="Roomy").click()
    await page.get_by_role("dialog", name="Leave without saving?").get_by_role("button", name="Cancel").click()
    await author.patch(address, json={"style_notes": "Written in another tab."})
    await page.get_by_role("button", name="Save").click()
    await expect(page.get_by_label("Style notes")).to_have_value("Written in another tab.")
    assert (await author.read(address))["synopsis"] == "A boat returns without its crew."
    await screenshots(page, "novel-details")

    async with page.expect_download() as download:
        await page.get_by_role("button", name="Export as plain text").click()
    assert "came back empty" in Path(await (await download.value).path()).read_text()

    await page.get_by_role("button", name="Delete").click()
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("dialog")).to_be_hidden()
    await author.read(address)
    await page.get_by_role("button", name="Delete").click()
    await page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    await expect(page.get_by_role("heading", name="An editor who has read your book")).to_be_visible()
    assert (await author.get(address)).status_code == 404
