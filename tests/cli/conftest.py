import pytest


@pytest.fixture(scope="session")
def dialect():
    """The commands see only the API, so one kind of database is enough."""
    return "sqlite"
