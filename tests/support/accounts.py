"""Accounts made straight in the database."""

from typing import NamedTuple

from roomy_core.ids import new_id
from roomy_core.tables.accounts import users
from roomy_gateway.accounts.people import add_workspace


class Owner(NamedTuple):
    user_id: str
    member_id: str


async def found_workspace(tx, name, subject, *, operator=False):
    """Creates the transaction's workspace, with a new user as its owner."""
    await tx.add(users, {"id": (user_id := new_id()), "subject": subject, "operator": operator})
    return Owner(user_id, await add_workspace(tx, name, user_id))
