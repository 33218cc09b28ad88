"""Text from a model, a manuscript or a server stays text in a terminal."""

import json
import sys

# Without ESC and the C1 controls no escape sequence can start, wherever a stream is cut. The bidirectional
# overrides go too, since they make a line read differently from what it holds.
_CONTROLS = (*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_DROPPED = {code: None for code in _CONTROLS if chr(code) not in "\n\t"}


def inert(text: str) -> str:
    return text.translate(_DROPPED)


def one_line(text: str) -> str:
    return inert(" ".join(text.split()))


def print_json(value: object) -> None:
    """The value is kept whole: what `inert` would drop is written as an escape."""
    text = json.dumps(value, ensure_ascii=False)
    print(text.translate({code: f"\\u{code:04x}" for code in _DROPPED}))


def note(text: str) -> None:
    print(one_line(text), file=sys.stderr, flush=True)
