from contextlib import AsyncExitStack

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.browser import PATIENCE_MS, build_app, chromium_path, watched_page

expect.set_options(timeout=PATIENCE_MS)


@pytest.hookimpl(tryfirst=True)
def pytest_generate_tests(metafunc):
    """A page is the same on either database, so these tests use one."""
    if "dialect" in metafunc.fixturenames:
        metafunc.definition.add_marker(pytest.mark.parametrize("dialect", ["sqlite"], indirect=True, scope="session"))


@pytest.fixture(scope="session")
async def browser():
    build_app()
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=chromium_path())


@pytest.fixture
async def new_page(browser):
    """`await new_page(author, **context_options)` signs that author in, in a browser session of their own."""
    async with AsyncExitStack() as stack:
        yield lambda author, **options: stack.enter_async_context(
            watched_page(browser, author.url, author.token, **options)
        )


@pytest.fixture
async def page(new_page, author):
    return await new_page(author)
