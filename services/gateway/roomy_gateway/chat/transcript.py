"""A conversation as a file to keep."""

import re
from collections.abc import Sequence

from roomy_core.inventions import with_warnings
from roomy_gateway.chat.shapes import Message

_WORDS = {
    "en": {"user": "You", "assistant": "Roomy", "stopped": "stopped", "unavailable": "unavailable"},
    "it": {"user": "Tu", "assistant": "Roomy", "stopped": "interrotta", "unavailable": "non disponibile"},
}
# Whatever opens the file must find no HTML, link or image in it. A model's emphasis and lists can stay.
_ACTIVE = re.compile(r"[\\<\[]")
_ANY_MARKUP = re.compile(r"[\\<\[*_`#>|~&]|^[ \t]*[-+=]|(?<=\d)[.)](?= )", re.MULTILINE)


def render(title: str, messages: Sequence[Message], language: str, *, markdown: bool) -> str:
    words = _WORDS.get(language, _WORDS["en"])

    def inert(text: str, markup: re.Pattern[str]) -> str:
        return markup.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text) if markdown else text

    def heading(level: int, text: str, status: str = "") -> str:
        text = inert(" ".join(text.split()), _ANY_MARKUP) + (f" ({words[status]})" if status in words else "")
        return f"{'#' * level} {text}" if markdown else f"{text}\n{'=-.'[level - 1] * len(text)}"

    blocks = [heading(1, title)]
    for message in messages:
        blocks.append(heading(2, words[message.role], message.status))
        if message.role == "user":
            blocks.append(inert(message.text, _ANY_MARKUP))
        else:
            blocks.append(inert(with_warnings(message.text, message.citations or (), language), _ACTIVE))
        for opinion in message.contributions:
            blocks += [heading(3, opinion.name, opinion.status), inert(opinion.text, _ACTIVE)]
    return "\n\n".join(filter(None, blocks)) + "\n"
