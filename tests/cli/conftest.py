import pytest

from tests.support.command import Commands


@pytest.fixture(scope="session")
def dialect():
    """The commands see only the API, so one kind of database is enough."""
    return "sqlite"


@pytest.fixture
async def commands(tmp_path):
    async with Commands(tmp_path / "data") as commands:
        yield commands
