"""Specialists are data: the built-in ones in `builtin.toml`, and a workspace's changes in its table."""

from functools import cache

from pydantic import BaseModel

from roomy_core.db import Tx, select
from roomy_core.tables.chat import specialists
from roomy_core.text import toml_resource

_STORED = select(specialists).order_by(specialists.c.id)


class Specialist(BaseModel, frozen=True):
    id: str
    name: str
    field: str
    """One line, from which the Supervisor decides whom to consult."""
    brief: str
    """The specialist's own instructions."""
    titles: tuple[str, ...] = ()
    """Other words by which an author may ask for it."""
    enabled: bool = True
    builtin: bool = False


@cache
def builtin() -> dict[str, Specialist]:
    entries = toml_resource(__name__, "builtin.toml")
    return {key: Specialist(id=key, builtin=True, **entry) for key, entry in entries.items()}


async def roster(tx: Tx) -> dict[str, Specialist]:
    """All of the workspace's specialists, also those switched off."""
    found = dict(builtin())
    for row in await tx.all(_STORED):
        if row.id in found:
            found[row.id] = found[row.id].model_copy(update={"enabled": row.enabled})
        else:
            found[row.id] = Specialist.model_validate(row, from_attributes=True)
    return found
