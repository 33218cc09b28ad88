import pytest

from tests.support.command import Commands


@pytest.fixture
async def commands(tmp_path):
    async with Commands(tmp_path / "data") as commands:
        yield commands
