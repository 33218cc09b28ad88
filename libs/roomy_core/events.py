"""A run's events, in the shapes of AG-UI 1.0."""

from collections.abc import Mapping
from typing import Any

import orjson

Event = dict[str, Any]


def encode(attempt: int, sequence: int, event: Event) -> bytes:
    return b"id: %d:%d\ndata: %b\n\n" % (attempt, sequence, orjson.dumps(event))


def started(run_id: str, thread_id: str) -> Event:
    return {"type": "RUN_STARTED", "threadId": thread_id, "runId": run_id}


def finished(run_id: str, thread_id: str, status: str, result: Mapping[str, Any] | None) -> Event:
    outcome = {"type": "cancelled" if status == "cancelled" else "success"}
    return {"type": "RUN_FINISHED", "threadId": thread_id, "runId": run_id, "outcome": outcome, "result": result or {}}


def failed(code: str, detail: str) -> Event:
    return {"type": "RUN_ERROR", "code": code, "message": detail}


def step(name: str, *, ended: bool = False) -> Event:
    return {"type": "STEP_FINISHED" if ended else "STEP_STARTED", "stepName": name}


def text_start(message_id: str) -> Event:
    return {"type": "TEXT_MESSAGE_START", "messageId": message_id, "role": "assistant"}


def text(message_id: str, delta: str) -> Event:
    return {"type": "TEXT_MESSAGE_CONTENT", "messageId": message_id, "delta": delta}


def text_end(message_id: str) -> Event:
    return {"type": "TEXT_MESSAGE_END", "messageId": message_id}


def specialist_started(run_id: str, specialist: str, task: str) -> Event:
    return {
        "type": "SUBAGENT_STARTED",
        "subagentRunId": f"{run_id}/{specialist}",
        "name": specialist,
        "description": task,
    }


def specialist_ended(run_id: str, specialist: str, opinion: str | None) -> Event:
    if opinion is None:
        ending: Event = {"type": "SUBAGENT_ERROR", "code": "unavailable", "message": "This opinion did not arrive."}
    else:
        ending = {"type": "SUBAGENT_FINISHED", "result": {"text": opinion}}
    return ending | {"subagentRunId": f"{run_id}/{specialist}"}


def custom(name: str, value: object) -> Event:
    return {"type": "CUSTOM", "name": name, "value": value}
