"""What the names on a command line mean."""

from collections.abc import Mapping, Sequence
from typing import Any

from roomy_core.errors import Invalid, NotFound


def choose_novel(novels: Sequence[Mapping[str, Any]], wanted: str) -> str:
    """By id, else by whole title, else by a part of one title. Never guesses between two."""
    key = _folded(wanted)
    found = (
        [novel for novel in novels if novel["id"] == key]
        or [novel for novel in novels if _folded(novel["title"]) == key]
        or [novel for novel in novels if key and key in _folded(novel["title"])]
    )
    if not found:
        raise NotFound("novel_not_found", f"No novel has the id or title “{wanted}”. `roomy novels` lists them.")
    if len(found) > 1:
        choices = ", ".join(f"{novel['id']} ({novel['title']})" for novel in found[:5])
        raise Invalid("ambiguous_novel", f"{len(found)} novels match “{wanted}”. Give an id: {choices}.")
    return str(found[0]["id"])


def check_specialists(roster: Sequence[Mapping[str, Any]], wanted: Sequence[str]) -> None:
    """The API drops a specialist that is not available, and a typing slip would go unnoticed."""
    available = [specialist["id"] for specialist in roster if specialist["enabled"]]
    for name in wanted:
        if name not in available:
            raise NotFound("specialist_not_found", f"“{name}” is not one of the specialists: {', '.join(available)}.")


def _folded(title: str) -> str:
    return " ".join(title.casefold().replace("’", "'").split())
