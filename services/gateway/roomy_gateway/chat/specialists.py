"""A workspace's specialists: switching them off, and adding its own."""

import re
import unicodedata
from itertools import count
from typing import Annotated

from fastapi import APIRouter
from pydantic import StringConstraints

from roomy_core.db import delete, update
from roomy_core.errors import Invalid, NotFound, TooLarge
from roomy_core.specialists import Specialist, builtin, roster
from roomy_core.tables.chat import specialists
from roomy_gateway.deps import Caller
from roomy_gateway.runs.ending import lock_workspace
from roomy_gateway.shapes import Body, Page

router = APIRouter(prefix="/specialists")

# Each one lengthens every Supervisor's prompt.
MOST = 40
# The panel's other roles.
RESERVED = ("supervisor", "editor")

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50)]
OneLine = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Brief = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]


class NewSpecialist(Body):
    name: Name
    field: OneLine
    brief: Brief


class SpecialistChanges(Body):
    enabled: bool | None = None
    name: Name | None = None
    field: OneLine | None = None
    brief: Brief | None = None


@router.get("")
async def list_specialists(caller: Caller) -> Page[Specialist]:
    async with caller.read() as tx:
        return Page(items=list((await roster(tx)).values()))


@router.post("", status_code=201)
async def add_specialist(body: NewSpecialist, caller: Caller) -> Specialist:
    async with caller.write() as tx:
        await lock_workspace(tx)
        known = await roster(tx)
        if len(known) >= MOST:
            raise TooLarge("too_many_specialists", f"A workspace may have {MOST} specialists.")
        # The Supervisor writes this id, so it is a word and not a random string.
        plain = unicodedata.normalize("NFKD", body.name).encode("ascii", "ignore").decode().lower()
        stem = "-".join(re.findall("[a-z0-9]+", plain))[:50] or "specialist"
        candidates = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        key = next(each for each in candidates if each not in known and each not in RESERVED)
        await tx.add(specialists, {"id": key, **body.model_dump()})
    return Specialist(id=key, **body.model_dump())


@router.patch("/{specialist_id}")
async def change_specialist(specialist_id: str, body: SpecialistChanges, caller: Caller) -> Specialist:
    changes = body.model_dump(exclude_none=True)
    if specialist_id in builtin() and changes.keys() - {"enabled"}:
        raise Invalid("builtin_specialist", "A built-in specialist can only be switched on or off.")
    async with caller.write() as tx:
        await lock_workspace(tx)
        if specialist_id not in await roster(tx):
            raise NotFound.of("specialist")
        if changes and not await tx.run(update(specialists).filter_by(id=specialist_id).values(changes)):
            await tx.add(specialists, {"id": specialist_id, **changes})
        return (await roster(tx))[specialist_id]


@router.delete("/{specialist_id}", status_code=204)
async def delete_specialist(specialist_id: str, caller: Caller) -> None:
    """Its past opinions stay in their conversations."""
    if specialist_id in builtin():
        raise Invalid("builtin_specialist", "A built-in specialist cannot be deleted. Switch it off instead.")
    async with caller.write() as tx:
        if not await tx.run(delete(specialists).filter_by(id=specialist_id)):
            raise NotFound.of("specialist")
