"""What a script is given and what it returns."""

import asyncio
from dataclasses import dataclass, field

DIRECT_ANSWER = "She is the keeper of the lighthouse, and the story begins with her."
PROSE = "It is plausible, provided that help arrives before the second night."


@dataclass
class Reply:
    text: str = ""
    """With an error status, the error's message."""
    status: int = 200
    chunk_size: int = 8
    delay: float = 0
    """Seconds between chunks."""
    hold_at: int | None = None
    """After this many characters, wait for `gate`; for ever if there is none."""
    gate: asyncio.Event | None = None
    cut_at: int | None = None
    """After this many characters, drop the connection."""
    finish: str = "stop"
    """`stop`, `length` and `content_filter` are put in each format's own words; others are sent as given."""
    error_at: int | None = None
    """After this many characters, send the format's own error inside the 200."""
    headers: dict = field(default_factory=dict)
    raw: object = None
    """Pieces of bytes, from an iterable or an async one, to send in place of all the above but `status`."""


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    messages: list
    """`(role, text)` pairs, the system text included."""
    schema: dict | None = None
    schema_name: str | None = None
    client: tuple = ()
    """The address and port that it came from."""
    closed: asyncio.Event = field(default_factory=asyncio.Event)
    """Set if the client closed the connection before the reply's end."""
    finished: bool = False

    @property
    def prompt(self):
        return "\n".join(text for _, text in self.messages)

    @property
    def last(self):
        return self.messages[-1][1]


def default_script(request):
    if request.schema_name == "chat_supervisor":
        return {"specialists": [], "direct_answer": DIRECT_ANSWER}
    return _least(request.schema, request.schema) if request.schema else PROSE


def _least(schema, root):
    """A minimal instance of a schema."""
    if "$ref" in schema:
        return _least(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    if "const" in schema or "enum" in schema:
        return schema.get("enum", [schema.get("const")])[0]
    if "anyOf" in schema:
        return _least(schema["anyOf"][0], root)
    kind = schema["type"][0] if isinstance(schema["type"], list) else schema["type"]
    if kind == "object":
        return {name: _least(part, root) for name, part in schema.get("properties", {}).items()}
    if kind == "array":
        return [_least(schema["items"], root) for _ in range(schema.get("minItems", 0))]
    if kind == "string":
        return "x" * schema.get("minLength", 0)
    return {"boolean": False, "null": None}.get(kind, schema.get("minimum", 0))
