"""Dividing the budget. The shares of the novel and the history do not depend on the question, unless it is huge."""

from dataclasses import dataclass
from math import ceil

from roomy_core.errors import TooLarge

BRIEF_RULES_BELOW = 6000

# Four passages: a quarter of a small model's budget would hold one.
_LEAST_FOR_A_TURN = 900


@dataclass(frozen=True)
class Shares:
    free: int
    """What is left after the rules, the caller's additions and the question."""
    steady: int
    """The same, rounded down in steps, so that it seldom differs between one question and the next."""
    turn: int
    """For entities and the passages that search finds."""
    novel: int
    novel_if_whole: int


def divide(budget: int, fixed: int, question: int) -> Shares:
    """`fixed` is the size of the rules and of what the caller adds."""
    if fixed + question > budget:
        detail = (
            f"This message needs about {question:,} tokens, and the model has room for {max(0, budget - fixed):,}. "
            "Shorten it, or put the text in a scene and ask about that."
        )
        raise TooLarge("message_too_long", detail)
    step = max(1, budget // 32)
    room = max(0, budget - step * ceil((fixed + max(question, step)) / step))
    turn = min(max(budget // 7, _LEAST_FOR_A_TURN), room * 3 // 4)
    novel = room - turn - min(budget // 6, (room - turn) // 2)
    return Shares(budget - fixed - question, room, turn, novel, room - min(budget // 8, room // 3))
