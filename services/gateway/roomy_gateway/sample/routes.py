import asyncio
from typing import Literal

from fastapi import APIRouter

from roomy_core.db import update
from roomy_core.tables.manuscript import novels
from roomy_core.world import add_entities
from roomy_gateway.deps import Caller
from roomy_gateway.novels.create import create_novel
from roomy_gateway.novels.packed import pack
from roomy_gateway.novels.queries import read_novel
from roomy_gateway.novels.shapes import Novel
from roomy_gateway.shapes import Body

router = APIRouter(tags=["novels"])


class SampleChoice(Body):
    language: Literal["en", "it"] = "en"


@router.post("/novels/sample", status_code=201)
async def add_sample_novel(caller: Caller, choice: SampleChoice) -> Novel:
    """Add a copy of a short, model-written novel, with its World. It can be changed and deleted like any other."""
    from roomy_gateway.sample.book import read_sample

    sample = await asyncio.to_thread(read_sample, choice.language)
    async with caller.write() as tx:
        novel_id = await create_novel(tx, pack(sample.manuscript))
        notes = {"synopsis": sample.synopsis, "style_notes": sample.style_notes}
        await tx.run(update(novels).filter_by(id=novel_id).values(notes))
        await add_entities(tx, novel_id, sample.entities)
        return Novel.model_validate(await read_novel(tx, novel_id))
