"""Snapshots' names, and which ones to keep. No name is used twice, so no upload can replace another."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

LATEST_KEPT = 3
_NAME = re.compile(r"roomy-(\d{10})-(\d{8}T\d{6}Z)-([0-9a-f]{8})\.db\.gz")


class Generation(NamedTuple):
    number: int
    taken: datetime
    mark: int
    """Random, and also written in the database that the snapshot was taken from."""

    @property
    def name(self) -> str:
        return f"roomy-{self.number:010}-{self.taken.astimezone(UTC):%Y%m%dT%H%M%SZ}-{self.mark:08x}.db.gz"


def among(names: Iterable[str]) -> list[Generation]:
    """Newest first. Other objects are not Roomy's, and are left alone."""
    matches = filter(None, map(_NAME.fullmatch, names))
    return sorted((Generation(int(m[1]), datetime.fromisoformat(m[2]), int(m[3], 16)) for m in matches), reverse=True)


def surplus(newest_first: Sequence[Generation], now: datetime, days: int) -> list[Generation]:
    """All but the latest few, and the last one of each recent day."""
    recent = [each for each in newest_first if now - each.taken < timedelta(days=days)]
    last_of_day = {each.taken.date(): each for each in reversed(recent)}
    return [each for each in newest_first[LATEST_KEPT:] if each not in last_of_day.values()]
