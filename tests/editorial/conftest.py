import pytest

from tests.editorial.assistant import Assistant, proofreader


@pytest.fixture
async def assistant(author, provider):
    provider.script = proofreader
    return await Assistant.open(author)
