"""The three wire formats. Each module builds a request and reads one event at a time, with no I/O."""

from roomy_router.wire import anthropic, gemini, openai
from roomy_router.wire.base import Wire

WIRES: dict[str, Wire] = {"openai-compatible": openai, "anthropic": anthropic, "gemini": gemini}
