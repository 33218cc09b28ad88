"""A reply's text as it grows, and the part of it that an author may see."""

import json

import jiter

from roomy_core.proto.router_pb2 import SHOW_FIELD, SHOW_NOTHING, SHOW_TEXT, GenerateRequest
from roomy_core.text import clean
from roomy_router.calls.schemas import Schema, from_opening
from roomy_router.wire.base import Json
from roomy_router.wire.failures import Failure

_THINK, _THOUGHT = "<think>", "</think>"


class Output:
    def __init__(self, request: GenerateRequest, schema: Schema | None) -> None:
        self._show, self._unless = request.show, request.unless
        self._field = request.field if request.show == SHOW_FIELD else ""
        self._schema = schema
        self._text = ""
        self._opening = ""
        self._shown = 0
        self.unsent = ""
        """Visible text that has not been taken yet."""

    @property
    def urgent(self) -> bool:
        """Whether the next bytes could hold the first text, for which somebody is waiting."""
        return not self._text or (self._show != SHOW_NOTHING and not self._shown)

    def add(self, text: str) -> None:
        text = text if self._text else self._past_reasoning(text)
        self._text += text
        if self._show == SHOW_TEXT:
            self._reveal(text)
        elif self._show == SHOW_FIELD and text:
            self._look_for_field()

    def take(self) -> str:
        text, self.unsent = self.unsent, ""
        return text

    def finish(self) -> str:
        """The whole result."""
        if self._schema is None:
            if not self._text:
                raise Failure("empty_reply")
            return self._text
        value = self._schema.parse(self._text, fill=bool(self._unless))
        if self._field and not value.get(self._unless):
            self._reveal_field(value)
        return json.dumps(value, ensure_ascii=False)

    def _past_reasoning(self, text: str) -> str:
        """A server with no parser for its model's reasoning leaves that at the start of the text."""
        opening = self._opening = (self._opening + text).lstrip()
        if opening.startswith(_THINK):
            return opening.partition(_THOUGHT)[2].lstrip()
        return "" if _THINK.startswith(opening) else opening

    def _look_for_field(self) -> None:
        try:
            so_far = jiter.from_json(from_opening(self._text).encode(), partial_mode="trailing-strings")
        except ValueError:
            return
        if not isinstance(so_far, dict):
            return
        # Where no key order is enforced the field may come first. It then waits for the end, with the deciding key.
        leading = next((key for key in so_far if key in (self._unless, self._field)), None)
        if self._unless and (so_far.get(self._unless) or leading == self._field):
            self._show = SHOW_NOTHING
        else:
            self._reveal_field(so_far)

    def _reveal_field(self, value: Json) -> None:
        if isinstance(text := value.get(self._field), str):
            self._reveal(clean(text).lstrip()[self._shown :])

    def _reveal(self, text: str) -> None:
        self._shown += len(text)
        self.unsent += text
