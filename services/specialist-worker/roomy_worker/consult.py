"""Doing one job's model calls."""

from collections.abc import Awaitable, Callable
from string import Template

from roomy_core.jobs import JobRequest, JobResult, SharedContext
from roomy_core.llm import Call, Result
from roomy_core.text import resource

Generate = Callable[[Call], Awaitable[Result]]


async def consult(request: JobRequest, context: SharedContext, generate: Generate) -> JobResult:
    result = await generate(
        Call(
            scope=request.scope,
            name=request.name,
            role=request.role,
            messages=context.messages(_instruction(request)),
            schema=request.json_schema,
            max_output_tokens=request.max_output_tokens,
        )
    )
    return JobResult.model_validate(result, from_attributes=True)


def _instruction(request: JobRequest) -> str:
    if request.specialist is None:
        return request.prompt
    return Template(resource("roomy_worker", "prompts/specialist.md")).substitute(
        question=request.question, task=request.prompt, brief=request.specialist.brief, field=request.specialist.field
    )
