"""Chromium, signed in to Roomy and watched for errors."""

import os
import shutil
import subprocess
from contextlib import asynccontextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]
WEB = ROOT / "services/gateway/web"
BUILT = ROOT / "services/gateway/roomy_gateway/static/index.html"
RESULTS = ROOT / "test-results"
DESKTOP = {"width": 1360, "height": 860}
PHONE = {"width": 390, "height": 800}
PATIENCE_MS = 30_000


def build_app():
    newest = max(path.stat().st_mtime for path in [*WEB.glob("*.*"), *(WEB / "src").rglob("*")])
    if not BUILT.exists() or BUILT.stat().st_mtime < newest:
        subprocess.run(["npm", "run", "--silent", "build", "--", "--logLevel=warn"], cwd=WEB, check=True)


def chromium_path():
    """None leaves it to Playwright's own download."""
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@asynccontextmanager
async def watched_page(browser, url, token=None, **options):
    """A page in a new browser session. Its other tabs are watched too."""
    context = await browser.new_context(**{"base_url": url, "viewport": DESKTOP, "locale": "en-GB"} | options)
    context.set_default_timeout(PATIENCE_MS)
    faults = []

    def on_console(message):
        # Chromium logs every refusal and broken connection, which pages are meant to handle.
        refused = message.text.startswith("Failed to load resource") and "status of 500" not in message.text
        if message.type == "error" and not refused:
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith((f"{url}/", "data:", "blob:")):
            faults.append(f"A request left the origin: {request.url}")

    context.on("console", on_console)
    context.on("request", on_request)
    context.on("weberror", lambda event: faults.append(str(event.error)))
    try:
        if token:
            assert (await context.request.post("/auth/token", data={"token": token})).ok
        yield await context.new_page()
    finally:
        await context.close()
    assert not faults


async def screenshots(page, name):
    await page.screenshot(path=RESULTS / f"{name}.png", animations="disabled")
    if os.environ.get("ROOMY_TEST_SCREENSHOTS") != "all":
        return
    before = page.viewport_size
    for suffix, size, scheme in (("dark", DESKTOP, "dark"), ("phone-dark", PHONE, "dark"), ("phone", PHONE, "light")):
        await page.set_viewport_size(size)
        await page.emulate_media(color_scheme=scheme)
        await page.screenshot(path=RESULTS / f"{name}-{suffix}.png", animations="disabled")
    await page.set_viewport_size(before)
