import pytest

from tests.support.world import BOOK, World


@pytest.fixture
async def world(author):
    return await World.of(author, BOOK)
