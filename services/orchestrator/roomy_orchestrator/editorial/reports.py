"""Summaries and analyses. A text that does not fit is read in parts, and the report is written from the notes."""

import asyncio
from typing import Any

import orjson

from roomy_core.editorial.tokens import split, text_of
from roomy_core.errors import CallFailed
from roomy_core.jobs import SharedContext
from roomy_core.json_schema import record
from roomy_core.prose import count_words
from roomy_core.specialists import Specialist
from roomy_core.text import estimate_tokens
from roomy_orchestrator.context.markup import joined, section, shortened
from roomy_orchestrator.editorial.chatter import strip_chatter
from roomy_orchestrator.editorial.desk import Desk
from roomy_orchestrator.editorial.pieces import piece_end
from roomy_orchestrator.specialists.choice import (
    Consultation,
    choice_schema,
    choose,
    listing,
    read_available,
    requested,
)
from roomy_orchestrator.specialists.consulting import consult, store_plan, stored_plan
from roomy_orchestrator.specialists.opinions import synthesis, with_question

_MOST_FOR_OPINIONS = 4000
# The worker's instructions to a specialist, with a task.
_FOR_A_SPECIALIST = 450


async def report(desk: Desk) -> tuple[str, list[dict[str, Any]]]:
    """The text, and the specialists' contributions to it."""
    run = desk.run
    text = "\n\n* * *\n\n".join(text_of(source.chosen) for source in desk.sources)
    available: dict[str, Specialist] = {}
    if desk.operation == "analyse" and run.input["target"] == "chapter":
        async with run.read() as tx:
            available = await read_available(tx)
    wanted = max(count_words(text) // 8, 40) if desk.operation == "summarise" else 600
    words = min(wanted, 600, desk.limits.output_tokens // 5) // desk.shrink
    task = "\n".join(filter(None, [desk.say(desk.operation, words=words), desk.wish()]))
    for_others = 0
    if available:
        supervisor = estimate_tokens(_supervisor(desk, available))
        for_others = max(min(desk.budget // 5, _MOST_FOR_OPINIONS), supervisor, _FOR_A_SPECIALIST)
    room = max(desk.room(task, desk.say("from_notes")) - for_others, 150) // desk.shrink
    context = await desk.context(joined([text, run.input["instruction"]]), await _material(desk, text, room))

    consultations = await _supervise(desk, context, available) if available else []
    if opinions := await consult(run, consultations, desk.book, run.input["instruction"]):
        task = with_question(synthesis(opinions, for_others), task)
    with run.step("synthesis" if available else desk.operation):
        reply = strip_chatter(await desk.ask(context, task, show=True), prose=False)
    if not reply:
        raise CallFailed("unusable_reply", "The model replied with no text of its own.")
    return reply, [opinion.as_contribution() for opinion in opinions]


async def _material(desk: Desk, text: str, room: int) -> str:
    level = 0
    while estimate_tokens(text) > room:
        desk.notices.add("read_in_parts")
        text = await _notes(desk, text, room, level)
        level += 1
    return joined([section("text", text), desk.say("from_notes") if level else ""])


async def _notes(desk: Desk, text: str, room: int, level: int) -> str:
    tokens = await asyncio.to_thread(split, text.replace("\n\n", "\0"))
    size = max(desk.room(desk.say("analyse_part", words=1000)) // desk.shrink, room)
    pieces, at = [], 0
    while at < len(tokens):
        pieces.append(text_of(tokens[at : (at := piece_end(tokens, at, len(tokens), size))]).strip())
    # Each round leaves a fraction of the text, however much a model writes.
    share = min(max(room // len(pieces) - 2, min(120, room // 3)), desk.limits.output_tokens // 2 // desk.shrink)
    notes = []
    for number, piece in enumerate(pieces):
        desk.run.progress(number, len(pieces))
        name = f"notes.{size}.{room}.{level}.{number}"
        if (note := await desk.run.recall(name)) is None:
            context = SharedContext.of([desk.system()], section("text", piece))
            instruction = desk.say(f"{desk.operation}_part", words=max(share * 2 // 5, 10))
            note = strip_chatter(await desk.ask(context, instruction, "notes"), prose=False)
            await desk.keep(name, note)
        notes.append(note)
    desk.run.progress(len(pieces), len(pieces))
    whole = joined(notes)
    return whole if estimate_tokens(whole) <= room else joined(shortened(note, share) for note in notes)


def _supervisor(desk: Desk, available: dict[str, Specialist]) -> str:
    return desk.say("supervisor", specialists=listing(available), most=desk.run.services.settings.max_specialists)


async def _supervise(desk: Desk, context: SharedContext, available: dict[str, Specialist]) -> list[Consultation]:
    """This Supervisor only selects: its schema has no place for an answer."""
    run = desk.run
    if stored := await stored_plan(run):
        return [Consultation(**each) for each in stored[0]]
    most = run.services.settings.max_specialists
    schema = record(specialists=choice_schema(available, most, small_model=desk.limits.small_model))
    instruction, chosen = joined([_supervisor(desk, available), desk.wish()]), []
    try:
        with run.step("supervisor"):
            reply = await desk.ask(context, instruction, "supervisor", role="supervisor", schema=schema)
        chosen = orjson.loads(reply)["specialists"]
    except CallFailed as error:
        if error.code != "unreadable_reply":
            raise
    question = run.input["instruction"] or desk.say("question")
    consultations = choose(chosen, requested(question, run.input["specialists"], available), available, question, most)
    note = [each.model_dump() for each in consultations]
    await store_plan(run, "structure", question, consultations, available, context, note)
    return consultations
