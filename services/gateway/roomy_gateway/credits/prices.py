"""What each kind of run costs, in credits."""

import math
from collections.abc import Mapping

from pydantic import BaseModel, Field


class Price(BaseModel, frozen=True, extra="forbid"):
    each: int = Field(ge=1, le=1_000_000)
    per_thousand_words: float = Field(0, ge=0, le=10_000)

    def of(self, words: int) -> int:
        return self.each + math.ceil(self.per_thousand_words * words / 1000)


DEFAULTS = {
    "chat": Price(each=1),
    "editorial": Price(each=1, per_thousand_words=1),
    "extraction": Price(each=1, per_thousand_words=0.25),
    "review": Price(each=10, per_thousand_words=0.5),
}
# A kind that nobody has priced is never free.
_CAUTIOUS = Price(each=10, per_thousand_words=1)


def price_of(kind: str, words: int, overrides: Mapping[str, Price]) -> int:
    return (overrides.get(kind) or DEFAULTS.get(kind, _CAUTIOUS)).of(words)
