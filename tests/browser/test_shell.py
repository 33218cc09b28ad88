from playwright.async_api import expect

from tests.support.browser import screenshots


async def test_language_and_theme_are_remembered(page):
    await page.goto("/settings/appearance")
    await screenshots(page, "settings")
    await page.get_by_label("Theme").select_option("dark")
    await page.get_by_label("Language").select_option("it")
    await expect(page.get_by_role("heading", name="Impostazioni")).to_be_visible()
    await expect(page.locator("body")).to_have_css("background-color", "rgb(27, 25, 23)")
