"""Doing one job's model calls."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

import orjson

from roomy_core.errors import CallFailed
from roomy_core.jobs import JobRequest, JobResult, SharedContext
from roomy_core.json_schema import TEXT, Schema, array, record
from roomy_core.llm import UNUSABLE_FORM, Call, Result
from roomy_core.text import prompt

if TYPE_CHECKING:
    from roomy_worker.fact_checker.checker import FactChecker

Generate = Callable[[Call], Awaitable[Result]]

_CHECKS_OR_OPINION = record(checks=array(record(query=TEXT, language=TEXT, reason=TEXT)), opinion=TEXT)


async def consult(
    request: JobRequest, context: SharedContext, generate: Generate, checker: "FactChecker | None"
) -> JobResult:
    async def ask(instruction: str, schema: Schema | None = None) -> JobResult:
        call = Call(
            scope=request.scope,
            name=request.name,
            role=request.role,
            messages=context.messages(instruction),
            schema=schema,
            unless="checks" if schema is _CHECKS_OR_OPINION else "",
        )
        return JobResult.model_validate(await generate(call), from_attributes=True)

    if (specialist := request.specialist) is None:
        try:
            return await ask(request.prompt, request.json_schema)
        except CallFailed as error:
            if not (request.second_try and error.code in UNUSABLE_FORM):
                raise
        return await ask(request.prompt, request.json_schema)
    about = {"question": request.question, "task": request.prompt, "brief": specialist.brief, "field": specialist.field}
    instruction = prompt(__package__, "specialist", **about)
    if checker is None:
        return await ask(instruction)

    try:
        first = await ask(f"{instruction}\n\n{prompt(__package__, 'may_check', most=checker.most)}", _CHECKS_OR_OPINION)
    except CallFailed as error:
        if error.code != "unreadable_reply":
            raise
        return await ask(instruction)
    reply = orjson.loads(first.text)
    checks = await checker.check(reply["checks"])
    if not checks and (opinion := reply["opinion"].strip()):
        return first.model_copy(update={"text": opinion})
    if checks:
        # Escaped, so that a page's text cannot close the block that marks it as data.
        found = orjson.dumps(checks).decode().replace("<", "\\u003c")
        instruction = f"{prompt(__package__, 'evidence', checks=found)}\n\n{instruction}"
    final = await ask(instruction)
    final.checks = checks
    final.input_tokens = (final.input_tokens or 0) + (first.input_tokens or 0)
    final.output_tokens = (final.output_tokens or 0) + (first.output_tokens or 0)
    return final
