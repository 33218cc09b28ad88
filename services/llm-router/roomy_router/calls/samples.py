"""The shortest real calls, for testing a target with nobody's text."""

import io
import wave
from functools import cache

from roomy_core.proto.router_admin_pb2 import TranscribeRequest
from roomy_core.proto.router_pb2 import GenerateRequest, Message
from roomy_core.text import resource


def question(workspace_id: str, scope: str, schema_json: str = "") -> GenerateRequest:
    return GenerateRequest(
        workspace_id=workspace_id,
        scope=scope,
        role="operator",
        name="connection_test",
        messages=[Message(role="user", text=resource(__package__, "probe.txt"))],
        schema_json=schema_json,
    )


def recording(workspace_id: str) -> TranscribeRequest:
    return TranscribeRequest(workspace_id=workspace_id, audio=_silence(), content_type="audio/wav")


@cache
def _silence() -> bytes:
    data = io.BytesIO()
    with wave.open(data, "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(32_000))
    return data.getvalue()
