"""The command line and the browser."""

import resource
import time
from statistics import median

import psutil
from playwright.async_api import async_playwright

from benchmarks import load
from benchmarks.wide.clock import JOB, Timing
from tests.support.browser import build_app, chromium_path, watched_page
from tests.support.command import Commands

PAGE, FRAME = 1000, 16
TYPED = "She put the letter down and went to the window. "
LONG_CHAPTER = 12_000
# Playwright's own waiting looks only twice a second.
_WHEN_SHOWN = """async (selector) => {
    while (!document.querySelector(selector)) {
        if (performance.now() > 60000) throw new Error(`No ${selector}`);
        await new Promise(requestAnimationFrame);
    }
    return performance.now();
}"""


async def command_line(clock, db, world, book, folder, routes):
    """CPU is the command's own."""
    author = world.author

    async def time_command(name, target, *arguments, times=3):
        walls, before = [], sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        for _ in range(times):
            began = time.perf_counter()
            ended = await roomy.run(*arguments, url=author.url, token=author.token)
            walls.append(1000 * (time.perf_counter() - began))
            assert ended.status == 0, ended
        cpu = 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / times
        clock.note(f"`roomy {name}`", target, Timing(walls[0], median(walls), cpu, None, None))

    async with Commands(folder / clock.size) as roomy:
        await time_command("--help", 200, "--help")
        await time_command("novels", PAGE, "novels")
        await time_command("ask", PAGE, "ask", "Why is the letter kept secret?", "--novel", world.novel["id"])
        archive = folder / f"{clock.size}.roomy.zip"
        await time_command("workspace export", JOB, "workspace", "export", archive, times=1)
        await time_command("workspace import", 2 * JOB, "workspace", "import", archive, times=1)
        await time_command("import", JOB, "import", book, times=1)
        for novel in (await author.read("/novels"))["items"]:
            if novel["id"] != world.novel["id"]:
                await author.delete(f"/novels/{novel['id']}")
        # Small is a first start, which makes the database. Large opens the full one.
        if clock.size == "large":
            if not db.is_sqlite:
                return
            roomy.data_dir.mkdir()
            (roomy.data_dir / "roomy.db").symlink_to(db.engine.url.database)
        began = time.perf_counter()
        process = await roomy.up(routes=routes)
        wall, cpu = 1000 * (time.perf_counter() - began), 1000 * load.cpu_seconds(psutil.Process(process.pid))
        clock.note("`roomy up`, to its link", 3000, Timing(wall, wall, cpu, None, None))


async def browser(clock, world, chat):
    """Each page is opened with an empty cache. CPU is that of the page's main thread, and kB is what was sent."""
    build_app()
    scene = await world.read(f"/scenes/{world.scenes[1]}")
    paragraphs = scene["paragraphs"] * (LONG_CHAPTER // scene["words"] + 1 if clock.size == "large" else 1)
    chapter = await world.call("POST", "/chapters", 201, title="To type in", position=0)
    chapter_id = chapter["chapters"][0]["id"]
    await world.call("POST", "/scenes", 201, chapter_id=chapter_id, paragraphs=paragraphs, position=0)
    scene_id = (await world.read(""))["chapters"][0]["scenes"][0]["id"]
    await chat.ask("Who is she?")
    busiest = (await world.read("/dashboard"))["shelves"][0]["leading"][0]["id"]
    await world.author.watch(
        (await world.call("POST", "/editorial/runs", 202, operation="proofread", scene_id=scene_id))["run_id"]
    )
    proposed = (await world.read("/editorial/results"))["items"][0]["id"]
    pages = {
        "the library": ("/library", f"a[href*='{world.novel['id']}']"),
        "the World": (f"{world.path}/world", "section a[href*='/world/']"),
        "the busiest entry": (f"{world.path}/world/entries/{busiest}", ".world-fact"),
        "the proposals": (f"{world.path}/world/proposals", ".world-fact"),
        "a review": (f"{world.path}/reviews/{(await world.latest())['id']}", ".review-findings"),
        "a proposed version": (f"{world.path}/assistant/results/{proposed}", ".ed-main ins"),
        "the operators' usage": ("/settings/usage", ".operator-figures"),
        "a chat": (f"{world.path}/chat/{chat.id}", "article .model-text"),
        "the manuscript": (f"{world.path}/manuscript/{scene_id}", "[contenteditable=true]"),
    }
    # What is done there: its name, what to click first, and the keys.
    actions = {
        "the proposals": ("tick a proposal", ".world-fact input", " " * 6),
        "a chat": ("type a key in a chat", "textarea", TYPED),
        "the manuscript": ("type a key in the manuscript", "[contenteditable=true] p", TYPED),
    }
    async with async_playwright() as playwright, await playwright.chromium.launch(executable_path=chromium_path()) as b:
        for name, (path, sign) in pages.items():
            async with watched_page(b, world.author.url, world.author.token) as page:
                busy = await _meter(page)
                await page.goto(path, wait_until="commit")
                wall = await page.evaluate(_WHEN_SHOWN, sign)
                sizes = await page.evaluate("performance.getEntriesByType('resource').map(each => each.transferSize)")
                await page.wait_for_load_state("networkidle")
                clock.note(f"open {name}", PAGE, Timing(wall, wall, await busy(), None, sum(sizes) / 1000))
                if name in actions:
                    action, target, keys = actions[name]
                    await page.locator(target).first.click()
                    before, walls = await busy(), [await _press(page, key) for key in keys]
                    cpu = (await busy() - before) / len(keys)
                    clock.note(action, 2 * FRAME, Timing(walls[0], median(walls), cpu, None, None))
                if name == "a chat":
                    before, wall = await busy(), await _first_word(page)
                    clock.note(
                        "ask, to the first word shown", 200, Timing(wall, wall, await busy() - before, None, None)
                    )
    await world.call("DELETE", f"/chapters/{chapter_id}", 200)


async def _meter(page):
    session = await page.context.new_cdp_session(page)
    await session.send("Performance.enable", {"timeDomain": "threadTicks"})

    async def busy():
        metrics = (await session.send("Performance.getMetrics"))["metrics"]
        return 1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    return busy


async def _first_word(page):
    began = await page.evaluate(
        "document.querySelectorAll('.model-text').forEach(each => each.dataset.old = ''), performance.now()"
    )
    await page.keyboard.press("Enter")
    return await page.evaluate(_WHEN_SHOWN, "article .model-text:not([data-old]) p") - began


async def _press(page, key):
    """Milliseconds until the frame that shows it."""
    began = time.perf_counter()
    await page.keyboard.type(key)
    await page.evaluate("new Promise(requestAnimationFrame)")
    return 1000 * (time.perf_counter() - began)
