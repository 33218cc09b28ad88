import pytest

from tests.manuscript.desk import Desk


@pytest.fixture
async def desk(author, db):
    return await Desk.open(author, db)
