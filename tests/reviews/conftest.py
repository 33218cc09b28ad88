import pytest

from tests.support.reviews import CHAPTERS, Editor, Reviewed
from tests.support.world import book


@pytest.fixture
def editor(provider):
    provider.script = Editor()
    return provider.script


@pytest.fixture
async def novel(author, editor):
    return await Reviewed.of(author, book(CHAPTERS))
