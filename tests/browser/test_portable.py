import re

from playwright.async_api import expect

from roomy_cli.together import together
from roomy_core.bus import LocalBus
from roomy_core.errors import Unavailable
from roomy_gateway.portable.durability import Durability
from tests.portable.archives import VERSION_1, content, packed
from tests.support.author import Author
from tests.support.browser import screenshots


async def choose(page, archive):
    file = {"name": "books.roomy.zip", "mimeType": "application/zip", "buffer": archive}
    await page.get_by_label("Drop an archive here").set_input_files(file)


async def test_an_archive_is_imported_continued_and_exported(page, author, provider):
    await author.import_novel("Chapter 1\n\nIt rained.", "Rain.txt")
    records = content(VERSION_1)
    question = records["novels/1/messages.jsonl"][0]
    unanswered = {"id": "ffffffff" + question["id"][8:], "position": 2, "text": "And in winter?"}
    records["novels/1/messages.jsonl"].append(question | unanswered)

    await page.goto("/library")
    await page.get_by_role("button", name="Open a Roomy archive").click()
    await choose(page, VERSION_1[:2000])
    await expect(page.get_by_role("alert")).to_contain_text("nothing was imported")
    await choose(page, packed(records))
    await expect(page.get_by_text("Imported.", exact=True)).to_be_visible()
    await screenshots(page, "portable")

    await page.get_by_label("What to export").select_option(label="The Ferry")
    async with page.expect_download() as started:
        await page.get_by_role("button", name="Download the archive").click()
    download = await started.value
    assert re.fullmatch(r"The Ferry [\d-]+\.roomy\.zip", download.suggested_filename)
    assert content((await download.path()).read_bytes()) == records

    await page.get_by_role("status").get_by_role("link", name="The Ferry").click()
    await expect(page.get_by_text("And in winter?")).to_be_visible()
    await screenshots(page, "portable-chat")
    await page.locator("textarea").fill("Who is Anna?")
    await page.keyboard.press("Enter")
    await expect(page.get_by_text("keeper of the lighthouse").first).to_be_visible()


async def test_a_notice_shows_for_as_long_as_snapshots_fail(new_page, new_database, routes_file):
    db, status = await new_database("sqlite"), Durability()
    status.failed(Unavailable("snapshot_store_failed", "The store at s3://books/roomy gave no usable answer."))
    async with (
        together(db, LocalBus(), routes=routes_file, personal=True, durability=status) as url,
        await Author.create(url, db) as author,
    ):
        page = await new_page(author)
        await page.goto("/library")
        notice = page.get_by_text("its cloud copy is not up to date")
        await expect(notice).to_be_visible()
        await screenshots(page, "snapshot-notice")
        status.confirmed()
        await expect(notice).to_be_hidden()
        await page.close()
