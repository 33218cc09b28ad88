import pytest
from playwright.async_api import expect

from tests.manuscript.desk import CHAPTERS, HARBOUR, Desk
from tests.support.browser import PHONE, screenshots
from tests.support.world import book

LATER = "Hosanna! ANNA, he called, and Anna’s sister came to the door instead of her."


@pytest.fixture
async def desk(author):
    return await Desk.of(author, book([*CHAPTERS, [LATER]]))


async def enter(page, text, replacement):
    await page.keyboard.type(text)
    await page.keyboard.press("Tab")
    await page.keyboard.type(replacement)


async def test_a_character_is_renamed_by_keyboard_with_the_words_just_typed(page, desk):
    await page.goto(f"{desk.path}/manuscript")
    scene = page.get_by_role("textbox", name="Scene 1")
    await scene.focus()
    await page.keyboard.press("Control+End")
    await page.keyboard.type(" Poor Anna.")
    await page.keyboard.press("Control+h")
    await enter(page, "Anna", "Elsa")
    await expect(page.get_by_text("4 matches in the novel")).to_be_visible()
    await page.get_by_role("checkbox", name="Replace in: Hosanna!").last.press("Space")
    await screenshots(page, "replace")

    await desk.save(desk.scenes[2], "Anna waited.")
    await page.get_by_role("button", name="Replace 3 matches").press("Enter")
    await expect(page.get_by_text("nothing was replaced")).to_be_visible()
    await page.get_by_role("button", name="Replace 4 matches").press("Enter")
    await expect(scene).to_have_text(f"{HARBOUR} Poor Anna.".replace("Anna", "Elsa"))
    await expect(page.get_by_role("button", name="Find and replace", exact=True)).to_be_focused()
    assert (await desk.texts())[-1] == [LATER.replace("ANNA", "ELSA")]


async def test_a_match_opens_at_its_place_on_a_phone_in_italian(new_page, author, desk):
    page = await new_page(author, viewport=PHONE, locale="it-IT")
    await page.goto(f"{desk.path}/manuscript")
    await page.get_by_role("button", name="Indice").click()
    await screenshots(page, "replace-outline")
    await page.get_by_role("button", name="Trova e sostituisci").click()
    await page.get_by_role("textbox", name="Trova").fill("anna's")
    await page.get_by_role("textbox", name="Sostituisci con").fill("her")
    await page.get_by_role("checkbox", name="Sostituisci in").uncheck()
    await page.get_by_role("link", name="Hosanna").click()
    scene = page.get_by_role("textbox", name="Scena 1")
    await expect(scene.locator("mark")).to_have_text("Anna’s")

    await scene.press("Control+End")
    await page.keyboard.type(" Oh.")
    await page.get_by_role("button", name="Indice").click()
    await expect(page.get_by_text("Ricontrolla le sue spunte")).to_be_visible()
    await expect(page.get_by_role("button", name="Sostituisci 1 occorrenza")).to_be_enabled()
    await screenshots(page, "replace-italian")


async def test_matches_beyond_the_first_page_can_be_spared(page, desk):
    await desk.save(desk.scenes[0], "Ho! " * 120)
    await page.goto(f"{desk.path}/manuscript")
    await page.get_by_role("button", name="Find and replace").click()
    await enter(page, "ho", "ha")
    await page.get_by_role("button", name="Show more matches").click()
    await page.get_by_role("checkbox", name="Replace in").nth(119).uncheck()
    await page.get_by_role("button", name="Replace 119 matches").click()
    await expect(page.get_by_role("textbox", name="Scene 1")).to_have_text("Ha! " * 119 + "Ho!")
