import pytest

from tests.support.chat import NOVEL


@pytest.fixture
async def novel(author):
    return await author.import_novel(NOVEL)


@pytest.fixture
async def chat(author, novel, provider):
    return await author.new_chat(novel)
