"""Speech to text. Roomy keeps neither the recording nor its words."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter, Request

from roomy_core import ledger
from roomy_core.errors import CallFailed, Conflict, Forbidden, Invalid, OutOfCredits, Throttled, TooLarge
from roomy_core.limits import UPLOAD_BYTES
from roomy_core.proto.router_admin_pb2 import TranscribeRequest
from roomy_core.proto.router_pb2 import AllowedProviders
from roomy_core.tables.schema import now
from roomy_gateway.deps import Caller, Principal
from roomy_gateway.operator.admin import MODEL_SECONDS, admin, ask
from roomy_gateway.runs.accept import spend_turn
from roomy_gateway.shapes import Reply
from roomy_gateway.uploads import file_in, form_body

router = APIRouter(tags=["dictation"])

_LARGEST_AUDIO = 25_000_000
_FORM_BYTES = 10_000
_AT_ONCE = 3
_REFUSALS = {"no_model_configured": Conflict, "provider_not_allowed": Forbidden}
_FORM = form_body(
    {"description": "WebM, Ogg, MP4, MP3, WAV or FLAC; up to 25 MB"},
    language={"type": "string", "pattern": "^[a-z]{2}$", "description": "Detected if absent"},
)
_in_progress: Counter[str] = Counter()


class Transcription(Reply):
    text: str


@router.post("/transcriptions", max_body_size=UPLOAD_BYTES, openapi_extra={"requestBody": _FORM})
async def transcribe(caller: Caller, request: Request) -> Transcription:
    """Counts as one of the workspace's requests a minute."""
    # The form is read by hand, so that a refusal comes before the upload.
    with _place(caller.workspace_id):
        allowed = await _admit(caller)
        recording = await _recording(request)
        recording.workspace_id = caller.workspace_id
        recording.allowed.CopyFrom(allowed)
        try:
            return Transcription(text=(await ask(caller, admin(caller).Transcribe, recording, MODEL_SECONDS)).text)
        except CallFailed as error:
            raise _REFUSALS.get(error.code, CallFailed)(error.code, error.detail) from None


@contextmanager
def _place(workspace_id: str) -> Iterator[None]:
    """Recordings are held in memory, so each gateway takes only a few of a workspace's at a time."""
    if _in_progress[workspace_id] >= _AT_ONCE:
        detail = f"This workspace may have {_AT_ONCE} recordings transcribed at once."
        raise Throttled("too_many_runs", detail, retry_after=2)
    _in_progress[workspace_id] += 1
    try:
        yield
    finally:
        _in_progress[workspace_id] -= 1
        if not _in_progress[workspace_id]:
            del _in_progress[workspace_id]


async def _admit(caller: Principal) -> AllowedProviders:
    workspace = await spend_turn(caller)
    # It has no price, but the operator pays for it: it is for those who could send the question.
    if caller.gateway.settings.credits:
        async with caller.read() as tx:
            if not await tx.first(ledger.USABLE, at=now()):
                raise OutOfCredits("insufficient_credits", "Dictation needs a balance above zero.", price=1, balance=0)
    return AllowedProviders(all=workspace.allowed_providers is None, names=workspace.allowed_providers)


async def _recording(request: Request) -> TranscribeRequest:
    _check_size(int(request.headers.get("content-length", 0)) - _FORM_BYTES)
    async with request.form(max_files=1, max_fields=4) as form:
        file, language = file_in(form, "recording"), form.get("language", "")
        if not isinstance(language, str) or not re.fullmatch("([a-z]{2})?", language):
            raise Invalid("bad_language", "Write `language` as two letters, such as `it`, or leave it out.")
        _check_size(file.size or 0)
        # A recording with no picture is often labelled as video all the same.
        kind = (file.content_type or "")[:100].replace("video/", "audio/")
        return TranscribeRequest(audio=await file.read(), content_type=kind, language=language)


def _check_size(size: int) -> None:
    if size > _LARGEST_AUDIO:
        raise TooLarge("audio_too_large", "A recording can be at most 25 MB.")
