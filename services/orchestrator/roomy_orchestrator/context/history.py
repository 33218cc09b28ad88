"""The conversation so far, trimmed so that its start seldom moves."""

from collections.abc import Sequence
from dataclasses import replace

from roomy_core.text import estimate_tokens
from roomy_orchestrator.context.inquiry import Turn
from roomy_orchestrator.context.markup import shortened

MESSAGE_TOKENS = 5
"""What a provider adds around each message."""

_LARGEST_BLOCK = 64
_SHORTEST_EXCHANGE = 40


def alternating(history: Sequence[Turn]) -> tuple[list[Turn], str]:
    """Whole exchanges, and apart from them what the author wrote since the last answer."""
    turns: list[Turn] = []
    for turn in history:
        if not turn.text.strip() or (not turns and turn.role != "user"):
            continue
        if not turns or turns[-1].role != turn.role:
            turns.append(turn)
        elif turns[-1].text != turn.text:
            turns[-1] = replace(turns[-1], text=f"{turns[-1].text}\n\n{turn.text}")
    unanswered = turns.pop().text if len(turns) % 2 else ""
    return turns, unanswered


def tokens_of(turns: Sequence[Turn]) -> int:
    return sum(estimate_tokens(turn.text) + MESSAGE_TOKENS for turn in turns)


def trimmed(turns: list[Turn], room: int) -> list[Turn]:
    """The latest exchanges that fit.

    Dropping one exchange per turn would change the prompt's start every time, and so miss the provider's cache. The
    start is instead the roundest position in the older half of what fits, which stays the same for many turns.
    """
    first, left = len(turns), room
    while first and (left := left - tokens_of(turns[first - 2 : first])) >= 0:
        first -= 2
    if first == len(turns):
        return _squeezed(turns[-2:], room)
    starts = range(first, (first + len(turns)) // 2 + 1, 2)
    return turns[max((at for at in starts if at < len(turns)), key=lambda at: _roundness(turns[at].position)) :]


def _roundness(position: int) -> int:
    exchange = position // 2 | _LARGEST_BLOCK // 2
    return exchange & -exchange


def _squeezed(exchange: list[Turn], room: int) -> list[Turn]:
    """The start of the last exchange, without which a follow-up makes no sense."""
    if not exchange or room < _SHORTEST_EXCHANGE:
        return []
    question, answer = exchange
    room -= 2 * MESSAGE_TOKENS
    asked = shortened(question.text, max(room // 3, room - estimate_tokens(answer.text)))
    return [replace(question, text=asked), replace(answer, text=shortened(answer.text, room - estimate_tokens(asked)))]
