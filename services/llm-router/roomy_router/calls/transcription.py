"""One attempt at turning speech into text, at an OpenAI-style endpoint."""

import asyncio
from dataclasses import dataclass

import orjson

from roomy_core.errors import Invalid, TooLarge
from roomy_core.proto.router_admin_pb2 import TranscribeRequest
from roomy_core.proto.router_pb2 import Result
from roomy_core.text import clean
from roomy_router.calls.attempt import Attempt
from roomy_router.calls.http import Http
from roomy_router.wire.base import Usage, count
from roomy_router.wire.failures import Failure

_LARGEST_AUDIO = 25_000_000
_LARGEST_REPLY = 4 << 20
# Providers tell the format from the file's name.
_EXTENSIONS = {
    "audio/webm": "webm",
    "audio/ogg": "ogg",
    "audio/mp4": "m4a",
    "audio/mpeg": "mp3",
    "audio/wav": "wav",
    "audio/x-wav": "wav",
    "audio/flac": "flac",
}


@dataclass
class Transcription:
    request: TranscribeRequest
    http: Http

    def __post_init__(self) -> None:
        self._type = self.request.content_type.partition(";")[0].strip().lower()
        if not self.request.audio or self._type not in _EXTENSIONS:
            raise Invalid("bad_audio", "Send a recording as WebM, Ogg, MP4, MP3, WAV or FLAC.")
        if len(self.request.audio) > _LARGEST_AUDIO:
            raise TooLarge("audio_too_large", "A recording can be at most 25 MB.")

    async def __call__(self, attempt: Attempt) -> Result:
        provider, model = attempt.choice.target.provider, attempt.choice.target.model
        fields = {"model": model, "response_format": "json"}
        if self.request.language:
            fields[provider.language_field] = self.request.language
        files = {"file": (f"speech.{_EXTENSIONS[self._type]}", self.request.audio, self._type)}
        try:
            async with (
                asyncio.timeout(min(provider.first_text_seconds + provider.idle_seconds, provider.total_seconds)),
                self.http.open(provider, "/audio/transcriptions", data=fields, files=files) as body,
            ):
                reply = orjson.loads(await body.whole(_LARGEST_REPLY))
            text = clean(reply["text"]).strip()
        except TimeoutError:
            raise Failure("provider_timeout") from None
        except (ValueError, LookupError, TypeError):
            raise Failure("provider_error") from None
        attempt.usage = Usage(count(reply, "usage", "input_tokens"), count(reply, "usage", "output_tokens"))
        return Result(text=text, provider=provider.name, model=model)
