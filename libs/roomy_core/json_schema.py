"""The JSON schemas that models are asked to reply in.

A bound of 0 is none. Give one only to a small model: its server enforces it, which keeps the model from running on
until it is cut off, whereas a larger model that overstepped it would have its whole reply refused.
"""

from typing import Any

Schema = dict[str, Any]

TEXT: Schema = {"type": "string"}
INTEGER: Schema = {"type": "integer"}


def record(**properties: object) -> Schema:
    """In the form that every provider accepts: all keys required, in this order, and no others."""
    return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}


def array(items: Schema, most: int = 0) -> Schema:
    return {"type": "array", "items": items} | ({"maxItems": most} if most else {})


def string(longest: int) -> Schema:
    return TEXT | {"maxLength": longest} if longest else TEXT


def one_of(*choices: str) -> Schema:
    return TEXT | {"enum": choices}
