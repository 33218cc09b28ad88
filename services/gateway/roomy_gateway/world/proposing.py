"""Proposing a sentence of an answer with one click. No model is called."""

import re
from collections.abc import Sequence

from fastapi import APIRouter
from pydantic import Field

from roomy_core import world
from roomy_core.db import Tx, select
from roomy_core.errors import Invalid
from roomy_core.evidence import Evidence, locate
from roomy_core.grounding import Citation
from roomy_core.names import NameMatcher
from roomy_core.quotes import find_quote
from roomy_core.tables.chat import conversations, messages
from roomy_core.tables.manuscript import novels
from roomy_core.tables.world import entities, facts
from roomy_gateway.deps import Caller
from roomy_gateway.shapes import Body, Reply
from roomy_gateway.world.mentions import read_cast
from roomy_gateway.world.shapes import EntityName, Fact, FactText, Ref

router = APIRouter()

_NOTES = {"it": "Appunti dalle conversazioni", "en": "Notes from conversations"}


class Sentence(Body):
    text: FactText
    entity_id: Ref | None = Field(None, description="Left out, the entity that the sentence is about")


class ProposedSentence(Reply):
    entity: EntityName
    fact: Fact


@router.post("/conversations/{conversation_id}/messages/{message_id}/proposals", status_code=201)
async def propose_sentence(
    novel_id: str, conversation_id: str, message_id: str, body: Sentence, caller: Caller
) -> ProposedSentence:
    """It waits in reconciliation, tied to no chapter. Proposing it again gives the same fact."""
    cast = await read_cast(caller, novel_id)
    async with caller.read() as tx:
        await tx.get(conversations, conversation_id, conversations.c.id, novel_id=novel_id)
        answer = await tx.get(messages, message_id, conversation_id=conversation_id)
        question = await tx.scalar(
            select(messages, messages.c.text).filter_by(conversation_id=conversation_id, position=answer.position - 1)
        )
        citations: list[Citation] = answer.citations or []
        shown = _without_markers(answer.text, citations)
        if (span := find_quote(shown, body.text)) is None:
            raise Invalid("sentence_not_found", "This sentence is not in that message.")
        quotations = [
            each
            for each in citations
            if each["kind"] == "quotation" and each["answer_start"] < span[1] and each["answer_end"] > span[0]
        ]
        evidence = await _evidence(tx, novel_id, answer.text, quotations)
    subject = body.entity_id or subject_of(cast.matcher, body.text, shown[: span[0]], question or "")
    fact = world.NewFact(
        text=body.text,
        proposed_text=body.text,
        status="unsupported" if quotations and not evidence else "pending",
        quote=evidence.quote if evidence else None,
        scene_id=evidence.scene_id if evidence else None,
        origin="conversation",
    )
    async with caller.write() as tx:
        await world.touch(tx, novel_id)
        entity = await tx.get(entities, subject or await _notes(tx, novel_id), novel_id=novel_id)
        earlier = await tx.first(
            select(facts).filter_by(entity_id=entity.id, proposed_text=body.text).where(facts.c.status != "rejected")
        )
        if earlier is None:
            fact.entity_id = entity.id
            await world.add_entities(tx, novel_id, [], [fact])
    return ProposedSentence(entity=EntityName.model_validate(entity), fact=Fact.model_validate(earlier or fact))


def subject_of(matcher: NameMatcher, sentence: str, before: str, question: str) -> str | None:
    """The first entity in the sentence; else the subject of the nearest sentence before it; else the question's.

    A name that several entities bear counts only if what came before tells them apart.
    """
    earlier = [
        *(found.entity_ids for each in re.split(r"(?<=[.!?])\s", before)[::-1] for found in matcher.in_prose(each)),
        *(found.entity_ids for found in matcher.in_question(question)),
    ]
    certain = [ids[0] for ids in earlier if len(ids) == 1]
    named = matcher.in_prose(sentence)
    candidates: Sequence[str] = named[0].entity_ids if named else certain
    if len(candidates) == 1:
        return candidates[0]
    return next((entity_id for entity_id in certain if entity_id in candidates), None)


def _without_markers(text: str, citations: Sequence[Citation]) -> str:
    """The answer as a page shows it, at the same offsets."""
    for start, end in ((each["answer_start"], each["answer_end"]) for each in citations if each["kind"] == "marker"):
        text = text[:start] + " " * (end - start) + text[end:]
    return text


async def _evidence(tx: Tx, novel_id: str, answer: str, quotations: Sequence[Citation]) -> Evidence | None:
    for each in quotations:
        quote = answer[each["answer_start"] : each["answer_end"]].strip()
        if each["place"] and (found := await locate(tx, novel_id, [quote], each["place"]["scene_id"])):
            return found[quote]
    return None


async def _notes(tx: Tx, novel_id: str) -> str:
    """The plot thread that holds sentences about nobody in particular."""
    name = _NOTES.get((await tx.get(novels, novel_id, novels.c.language)).language, _NOTES["en"])
    found = select(entities, entities.c.id).filter_by(novel_id=novel_id, kind="plot", name=name)
    if entity_id := await tx.scalar(found.where(entities.c.status != "rejected")):
        return str(entity_id)
    notes = world.NewEntity(name=name, kind="plot", status="pending", origin="conversation")
    await world.add_entities(tx, novel_id, [notes])
    return notes.id
