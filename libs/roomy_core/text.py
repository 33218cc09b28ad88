"""Text rules that several services share."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any

# PostgreSQL refuses NUL, and a lone surrogate has no UTF-8 form.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean(text: str) -> str:
    """Drop what cannot be stored. For model output; a user's input is refused instead."""
    return UNSTORABLE.sub("", text)


def estimate_tokens(text: str) -> int:
    """A cautious count for any tokeniser: three UTF-8 bytes a token also covers accents and CJK."""
    return len(text.encode()) // 3 + 1


@cache
def resource(package: str, name: str) -> str:
    """A text file shipped inside a package, such as a prompt."""
    return files(package).joinpath(name).read_text(encoding="utf-8").strip()


def prompt(package: str, name: str, /, **values: object) -> str:
    """The package's `prompts/NAME.md`, with each `$key` filled in."""
    return Template(resource(package, f"prompts/{name}.md")).substitute(values)


@cache
def toml_resource(package: str, name: str) -> dict[str, Any]:
    return tomllib.loads(resource(package, name))
