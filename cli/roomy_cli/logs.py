"""Logs on stderr that never hold an author's text or a key.

An exception's message may quote whatever was being handled, so only types and frames are written. For the same
reason a library's message is written without its arguments.
"""

import logging
import sys
import threading
import traceback
from datetime import UTC, datetime
from typing import TextIO

import orjson
from cachetools import TTLCache
from opentelemetry import trace

from roomy_core.errors import RoomyError

log = logging.getLogger(__name__)


class _WithoutRepeats(logging.StreamHandler[TextIO]):
    """In an outage every retry complains. The same line is written once a minute."""

    def __init__(self) -> None:
        super().__init__()
        self._written: TTLCache[tuple[str, int], bool] = TTLCache(maxsize=256, ttl=60)

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING and not record.exc_info:
            line = _message(record), trace.get_current_span().get_span_context().trace_id
            if line in self._written:
                return
            self._written[line] = True
        super().emit(record)


def log_to_stderr(formatter: logging.Formatter, level: str) -> None:
    handler = _WithoutRepeats()
    handler.setFormatter(formatter)
    logging.basicConfig(level=max(logging.WARNING, logging.getLevelName(level)), handlers=[handler], force=True)
    for package in ("cli", "core", "gateway", "orchestrator", "router", "worker"):
        logging.getLogger(f"roomy_{package}").setLevel(level)
    # Without its arguments it says nothing, and the bus reports the same failures with their remedy.
    logging.getLogger("aiormq.connection").setLevel(logging.CRITICAL)
    logging.captureWarnings(True)
    # Python's own report of an uncaught exception would print its message.
    sys.excepthook = lambda _, error, __: log.critical("crashed", exc_info=error)
    threading.excepthook = lambda crash: log.error("a thread crashed", exc_info=crash.exc_value)
    sys.unraisablehook = lambda ignored: log.warning("a clean-up failed", exc_info=ignored.exc_value)


class JsonLines(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            "message": _message(record),
        }
        span = trace.get_current_span().get_span_context()
        if span.is_valid:
            entry |= {"trace_id": trace.format_trace_id(span.trace_id), "span_id": trace.format_span_id(span.span_id)}
        if errors := _errors(record):
            entry["errors"] = [{"type": _name(error), "frames": _frames(error)} for error in errors]
        return orjson.dumps(entry).decode()


class PlainLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{self.formatTime(record, '%H:%M:%S')} {record.levelname.lower()} {record.name}: {_message(record)}"]
        for error in _errors(record):
            lines += [f"  {_name(error)}", *(f"    {frame}" for frame in _frames(error))]
        return "\n".join(lines)


def _message(record: logging.LogRecord) -> str:
    template = _name(record.msg) if isinstance(record.msg, BaseException) else str(record.msg)
    if not record.name.startswith("roomy_"):
        first_line = template.partition("\n")[0]
        # asyncio writes a failed callback's arguments into the message itself.
        return first_line.partition("(")[0] if record.name == "asyncio" else first_line
    if isinstance(record.args, tuple) and record.args:
        return template % tuple(_name(value) if isinstance(value, BaseException) else value for value in record.args)
    return template


def _name(error: BaseException) -> str:
    """Roomy's own exceptions are written to be logged."""
    name = type(error).__name__
    if isinstance(error, RoomyError):
        return f"{name} ({error.code}: {error.detail})"
    code = getattr(error, "code", None) if type(error).__module__.startswith("roomy_") else None
    return f"{name} ({code})" if code else name


def _errors(record: logging.LogRecord) -> list[BaseException]:
    """The record's exception, then its causes and, for a group, its members."""
    found = [record.exc_info[1]] if record.exc_info and record.exc_info[1] else []
    for error in found:
        members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
        found += [other for other in (*members, error.__cause__ or error.__context__) if other and other not in found]
    return found


def _frames(error: BaseException) -> list[str]:
    frames = traceback.walk_tb(error.__traceback__)
    return [f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}" for frame, line in frames]
