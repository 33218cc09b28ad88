"""A reply's text as it grows, and the part of it that an author may see."""

import json

import jiter

from roomy_core.proto.router_pb2 import SHOW_FIELD, SHOW_NOTHING, SHOW_TEXT, GenerateRequest
from roomy_core.text import clean
from roomy_router.calls.schemas import Schema, unfenced
from roomy_router.wire.base import Json
from roomy_router.wire.failures import Failure


class Output:
    def __init__(self, request: GenerateRequest, schema: Schema | None) -> None:
        self._show, self._unless = request.show, request.unless
        self._field = request.field if request.show == SHOW_FIELD else ""
        self._schema = schema
        self._text = ""
        self._shown = 0

    @property
    def urgent(self) -> bool:
        """Whether the next bytes could hold the first text, for which somebody is waiting."""
        return not self._text or (self._show != SHOW_NOTHING and not self._shown)

    def add(self, text: str) -> str:
        """Returns what has become visible."""
        text = text if self._text else text.lstrip()
        self._text += text
        if not text or self._show == SHOW_NOTHING:
            return ""
        if self._show == SHOW_TEXT:
            self._shown += len(text)
            return text
        try:
            so_far = jiter.from_json(unfenced(self._text).encode(), partial_mode="trailing-strings")
        except ValueError:
            return ""
        if not isinstance(so_far, dict):
            return ""
        keys = list(so_far)
        # Where no key order is enforced the field may come first. It then waits for the end, with the deciding key.
        if so_far.get(self._unless) or (self._unless and keys[:1] == [self._field]):
            self._show = SHOW_NOTHING
            return ""
        return self._unseen(so_far) if not self._unless or self._unless in so_far else ""

    def finish(self) -> tuple[str, str]:
        """The whole result, and the visible text that is still to be sent."""
        if self._schema is None:
            if not self._text:
                raise Failure("empty_reply")
            return self._text, ""
        value = self._schema.parse(self._text)
        rest = self._unseen(value) if self._field and not value.get(self._unless) else ""
        return json.dumps(value, ensure_ascii=False), rest

    def _unseen(self, value: Json) -> str:
        text = value.get(self._field)
        if not isinstance(text, str):
            return ""
        unseen = clean(text).lstrip()[self._shown :]
        self._shown += len(unseen)
        return unseen
