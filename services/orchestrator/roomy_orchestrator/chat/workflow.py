"""A chat turn: one decision that may already be the answer, or specialists and a synthesis."""

import asyncio
from typing import Any

import orjson
from pydantic import BaseModel

from roomy_core import events
from roomy_core.errors import CallFailed
from roomy_core.jobs import JobRequest, JobResult, SharedContext, context_name
from roomy_core.llm import Call, Limits
from roomy_core.text import clean, estimate_tokens
from roomy_orchestrator.chat import instructions
from roomy_orchestrator.chat.choice import Consultation, choose, requested
from roomy_orchestrator.chat.turn import Answer, Question, load_question
from roomy_orchestrator.context import Book, Inquiry, build_context, check_answer
from roomy_orchestrator.runs import Run, Save, gather, plan

_BATCH = "specialists"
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
    except asyncio.CancelledError:
        # A stop keeps the text that was shown, so its quotations are checked too.
        await _check_citations(question, book, answer)
        raise
    await _check_citations(question, book, answer)
    return answer.save


async def _write_answer(run: Run, question: Question, book: Book, answer: Answer) -> None:
    if stored := await run.recall(_BATCH):
        decision, context = Decision(**stored), SharedContext(**await run.recall(context_name(_BATCH)))
        answer.reading, answer.sources = decision.reading, decision.sources
    else:
        with run.step("supervisor"):
            decision, context = await _supervise_within_window(run, question, book, answer)
        if decision.consultations:
            await _store_plan(run, question, decision, context)
    if run.shown:
        return

    answer.path, answer.consultations, answer.result = "chat_synthesis", decision.consultations, None
    opinions = await consult(run, decision.consultations) if decision.consultations else []
    answer.opinions = dict(enumerate(opinions))
    instruction = instructions.synthesis(decision.consultations, opinions, decision.room_for_opinions)
    messages = context.messages(instructions.with_question(instruction, question.text))
    with run.step("synthesis"):
        call = Call(scope="chat", name="chat_synthesis", role="editor", messages=messages, show=True)
        answer.result = await run.generate(call)


async def _check_citations(question: Question, book: Book, answer: Answer) -> None:
    answer.citations = await check_answer(
        book, answer.sources, answer.run.shown, question=question.text, as_of_chapter_id=question.as_of_chapter_id
    )


async def _supervise_within_window(
    run: Run, question: Question, book: Book, answer: Answer
) -> tuple[Decision, SharedContext]:
    limits = await run.services.router.limits("chat")
    window = limits.input_tokens
    for _ in range(_SHRINKS):
        try:
            return await _supervise(run, question, book, answer, limits, window)
        except CallFailed as error:
            if error.code != "context_overflow":
                raise
        window = min(window, run.services.settings.context_tokens) // 2
    return await _supervise(run, question, book, answer, limits, window)


async def _supervise(
    run: Run, question: Question, book: Book, answer: Answer, limits: Limits, window: int
) -> tuple[Decision, SharedContext]:
    """Asks the Supervisor. A direct answer is left in `run.shown`; otherwise that is empty."""
    settings, available = run.services.settings, question.available
    required = requested(question.text, run.input.get("specialists") or (), available)
    examples = instructions.examples(question.text, question.language) if limits.small_model else []
    instruction = instructions.supervisor(available.values(), required, settings.max_specialists)

    # The synthesis reuses this context, so it must leave room for the opinions too. None of this depends on the
    # question: if it did, the cached prefix would change from turn to turn.
    budget = min(window, settings.context_tokens)
    for_supervisor = estimate_tokens(instructions.supervisor(available.values(), (), settings.max_specialists)) + 50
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

    system, *rest = context.messages(instructions.with_question(instruction, question.text))
    call = Call(
        scope="chat",
        name="chat_supervisor",
        role="supervisor",
        messages=[system, *examples, *rest],
        schema=instructions.supervisor_schema(list(available) if limits.small_model else ()),
        show=False if required else "direct_answer",
        unless="specialists",
    )
    reply: dict[str, Any] = {"specialists": [], "direct_answer": ""}
    try:
        answer.result = await run.generate(call)
        reply = orjson.loads(answer.result.text)
    except CallFailed as error:
        if error.code != "unreadable_reply" or run.shown:
            raise
    consultations = choose(reply["specialists"], required, available, question.text, settings.max_specialists)
    run.replace_text("" if consultations else clean(reply["direct_answer"]).strip())
    decision = Decision(
        consultations=consultations,
        reading=built.reading,
        sources=built.sources,
        room_for_opinions=reserved + window - budget,
    )
    return decision, context


async def _store_plan(run: Run, question: Question, decision: Decision, context: SharedContext) -> None:
    requests = [
        JobRequest(
            scope="chat",
            name="chat_specialist",
            role=consultation.id,
            prompt=consultation.task,
            specialist=question.available[consultation.id],
            question=question.text,
        )
        for consultation in decision.consultations
    ]
    async with run.write() as tx:
        await run.remember(tx, _BATCH, decision.model_dump())
        await plan(run, tx, _BATCH, requests, context)


async def consult(run: Run, consultations: list[Consultation]) -> list[JobResult]:
    def on_sent(position: int) -> None:
        run.log.add(events.specialist_started(run.id, consultations[position].id, consultations[position].task))

    def on_ended(position: int, result: JobResult) -> None:
        run.log.add(events.specialist_ended(run.id, consultations[position].id, None if result.error else result.text))

    with run.step("specialists"):
        return await gather(run, _BATCH, "chat", on_sent=on_sent, on_ended=on_ended)
