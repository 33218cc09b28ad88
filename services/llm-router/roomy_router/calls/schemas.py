"""A call's schema: what is sent to providers, and the check of what comes back."""

import json
from functools import cached_property, lru_cache
from typing import Any

import jsonschema_rs
import orjson

from roomy_core.errors import Invalid
from roomy_core.text import clean
from roomy_router.wire.base import Json
from roomy_router.wire.failures import Failure

_BOUNDS = {
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems", "default"),
}


class Schema:
    def __init__(self, text: str) -> None:
        self.text = text
        self.whole: Json = orjson.loads(text)
        self._validator = jsonschema_rs.validator_for(self.whole)

    @cached_property
    def portable(self) -> Json:
        """The part that every hosted provider accepts. The bounds become words, and are still checked here."""
        return _portable(self.whole)

    def parse(self, text: str, *, fill: bool = False) -> Json:
        """Words or a fence around the object, and keys that nobody asked for, are dropped.

        With `fill`, a string or a list that is absent or null counts as empty.
        """
        try:
            value, end = _DECODER.raw_decode(text := from_opening(text))
            value = _fitted(_cleaned(value), self.whole, fill)
        except (ValueError, RecursionError):
            raise Failure("unreadable_reply") from None
        # Taking the first of several objects would lose the rest in silence.
        if "{" in text[end:] or not isinstance(value, dict) or not self._validator.is_valid(value):
            raise Failure("unreadable_reply")
        return value


@lru_cache(maxsize=256)
def schema_of(text: str) -> Schema:
    try:
        return Schema(text)
    except ValueError:
        raise Invalid("bad_schema", "The call's schema is not a JSON Schema.") from None


def from_opening(text: str) -> str:
    """The text from its first brace on; empty if it has none."""
    return "".join(text.partition("{")[1:])


def _refuse(constant: str) -> None:
    raise ValueError(constant)


# Without `strict`, a line break inside a string passes: models in JSON mode write them.
_DECODER = json.JSONDecoder(strict=False, parse_constant=_refuse)


def _fitted(value: Any, schema: Json, fill: bool) -> Any:
    if value is None and fill:
        return "" if schema.get("type") == "string" else [] if schema.get("type") == "array" else None
    if isinstance(value, list) and "items" in schema:
        return [_fitted(item, schema["items"], fill) for item in value]
    # An object with none of the keys is about something else, and stays as it is to be refused.
    if isinstance(value, dict) and value.keys() & (known := schema.get("properties", {})).keys():
        return {key: _fitted(value.get(key), part, fill) for key, part in known.items() if fill or key in value}
    return value


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {clean(key): _cleaned(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_cleaned(item) for item in value]
    return clean(value) if isinstance(value, str) else value


def _portable(schema: Json) -> Json:
    result = {key: value for key, value in schema.items() if key not in _BOUNDS}
    if bounds := ", ".join(f"{key}: {value}" for key, value in schema.items() if key in _BOUNDS - {"default"}):
        result["description"] = f"{schema.get('description', '')} ({bounds})".lstrip()
    for key in ("properties", "$defs"):
        if key in schema:
            result[key] = {name: _portable(part) for name, part in schema[key].items()}
    if "properties" in schema:
        result |= {"required": list(schema["properties"]), "additionalProperties": False}
    if "items" in schema:
        result["items"] = _portable(schema["items"])
    if "anyOf" in schema:
        result["anyOf"] = [_portable(part) for part in schema["anyOf"]]
    return result
