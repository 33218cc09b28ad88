import pytest

from tests.manuscript.desk import CHAPTERS, Desk
from tests.support.world import book


@pytest.fixture
async def desk(author, db):
    desk = await Desk.of(author, book(CHAPTERS))
    desk.db = db
    return desk
