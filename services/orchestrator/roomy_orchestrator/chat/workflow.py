"""A chat turn: one decision that may already be the answer, or specialists and a synthesis."""

from collections.abc import Sequence
from typing import Any

import orjson
from pydantic import BaseModel

from roomy_core.errors import CallFailed
from roomy_core.jobs import SharedContext
from roomy_core.json_schema import TEXT, record
from roomy_core.llm import UNUSABLE_FORM, Call, Limits, Result
from roomy_core.text import estimate_tokens
from roomy_orchestrator.chat import instructions
from roomy_orchestrator.chat.turn import Answer, Question, load_question
from roomy_orchestrator.context import Book, Inquiry, build_context, check_answer
from roomy_orchestrator.runs import Run, Save
from roomy_orchestrator.specialists.choice import Consultation, choice_schema, choose, requested
from roomy_orchestrator.specialists.consulting import consult, store_plan, stored_plan
from roomy_orchestrator.specialists.opinions import Opinion, with_question

_TOKENS_PER_OPINION = 800
# Token counts are estimates, so a provider may still find a prompt too long. Each time, the budget is halved.
_SHRINKS = 2


class Decision(BaseModel):
    """The Supervisor's choice and its grounds. Stored with the specialists' jobs, for later attempts."""

    consultations: list[Consultation]
    reading: Any
    sources: Any
    room_for_opinions: int


async def chat(run: Run) -> Save:
    question = await load_question(run)
    book = await run.services.library.open(run.workspace_id, run.novel_id, question.revisions)
    answer = Answer(run)
    run.on_stop = answer.save_stopped

    try:
        await _write_answer(run, question, book, answer)
    finally:
        # A stop keeps the text that was shown, so its quotations are checked too.
        answer.citations = await check_answer(
            book, answer.sources, run.shown, question=question.text, as_of_chapter_id=question.as_of_chapter_id
        )
    return answer.save


async def _write_answer(run: Run, question: Question, book: Book, answer: Answer) -> None:
    if stored := await stored_plan(run):
        decision, context = Decision(**stored[0]), stored[1]
        answer.reading, answer.sources = decision.reading, decision.sources
    else:
        with run.step("supervisor"):
            decision, context = await _supervise_within_window(run, question, book, answer)
        if chosen := decision.consultations:
            await store_plan(run, "chat", question.text, chosen, question.available, context, decision.model_dump())
    if run.shown:
        return

    answer.path, answer.result = "chat_synthesis", None
    answer.opinions = await consult(run, decision.consultations, book, question.text, question.as_of_chapter_id)
    with run.step("synthesis"):
        answer.result = await _synthesise(run, question, context, answer.opinions, decision.room_for_opinions)


async def _synthesise(
    run: Run, question: Question, context: SharedContext, opinions: Sequence[Opinion], room: int
) -> Result:
    """The Supervisor's call has shown that the context fits, so it is the opinions that give way."""
    shrinks_left = _SHRINKS if opinions else 0
    while True:
        instruction = instructions.editor(opinions, room)
        messages = context.messages(with_question(instruction, question.text))
        try:
            return await run.generate(
                Call(scope="chat", name="chat_synthesis", role="editor", messages=messages, show=True)
            )
        except CallFailed as error:
            if not (shrinks_left and _can_shrink(run, error)):
                raise
        room, shrinks_left = estimate_tokens(instruction) // 2, shrinks_left - 1


async def _supervise_within_window(
    run: Run, question: Question, book: Book, answer: Answer
) -> tuple[Decision, SharedContext]:
    limits = await run.services.router.limits("chat")
    window = limits.input_tokens
    for _ in range(_SHRINKS):
        try:
            return await _supervise(run, question, book, answer, limits, window)
        except CallFailed as error:
            if not _can_shrink(run, error):
                raise
        window = min(window, run.services.settings.context_tokens) // 2
    return await _supervise(run, question, book, answer, limits, window)


def _can_shrink(run: Run, error: CallFailed) -> bool:
    # A server may run out of context in mid-reply, and two replies' text is never joined.
    return error.code == "context_overflow" and not run.shown


async def _supervise(
    run: Run, question: Question, book: Book, answer: Answer, limits: Limits, window: int
) -> tuple[Decision, SharedContext]:
    """Asks the Supervisor. A direct answer is left in `run.shown`; otherwise that is empty."""
    settings, available = run.services.settings, question.available
    required = requested(question.text, run.input.get("specialists") or (), available)
    examples = instructions.examples(question.text, question.language) if limits.small_model else []
    # A small model takes minutes over each opinion, and has room to weigh few. It adds none to the author's choices.
    most = min(settings.max_specialists, len(required) or 1) if limits.small_model else settings.max_specialists
    instruction = instructions.supervisor(available, required, most)

    # The synthesis reuses this context, so it must leave room for the opinions too. None of this depends on the
    # question: if it did, the cached prefix would change from turn to turn.
    budget = min(window, settings.context_tokens)
    for_supervisor = estimate_tokens(instructions.supervisor(available, (), settings.max_specialists)) + 50
    for_opinions = min(window // 4, settings.max_specialists * _TOKENS_PER_OPINION)
    reserved = max(for_supervisor, for_opinions - (window - budget))
    built = await build_context(
        book,
        Inquiry(
            question=question.text,
            history=question.history,
            budget=budget,
            reserved=reserved,
            as_of_chapter_id=question.as_of_chapter_id,
            scene_id=run.input.get("scene_id"),
            selection=run.input.get("selection"),
        ),
    )
    context = SharedContext.of(built.prefix, built.material)
    answer.reading, answer.sources = built.reading, built.sources

    system, *rest = context.messages(with_question(instruction, question.text))
    choice = choice_schema(available, most, small_model=limits.small_model)
    call = Call(
        scope="chat",
        name="chat_supervisor",
        role="supervisor",
        messages=[system, *examples, *rest],
        schema=record(specialists=choice, direct_answer=TEXT),
        show=False if required else "direct_answer",
        unless="specialists",
    )
    reply: dict[str, Any] = {"specialists": [], "direct_answer": ""}
    try:
        answer.result = await run.generate(call)
        reply = orjson.loads(answer.result.text)
    except CallFailed as error:
        if error.code not in UNUSABLE_FORM or run.shown:
            raise
    consultations = choose(reply["specialists"], required, available, question.text, most)
    run.replace_text("" if consultations else reply["direct_answer"].strip())
    decision = Decision(
        consultations=consultations,
        reading=built.reading,
        sources=built.sources,
        room_for_opinions=reserved + window - budget,
    )
    return decision, context
