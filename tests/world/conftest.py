import pytest

from tests.support.world import World

BOOK = """\

Chapter 1

Anna Rossi had green eyes, and she had never married. She kept the ferry at Lodrone.

* * *

Marco Rossi came down at dusk. He was Anna’s brother, and he hated the river.

Chapter 2

Rossi entrò. Nobody said why. Emma’s coat hung by the door, beside James’ hat.

Chapter 3

In May, Anna married James in the church at Lodrone. Emma did not come.
"""


@pytest.fixture
async def world(author):
    return await World.of(author, BOOK)
