"""Which versions of a scene are worth keeping. Autosave makes one every few seconds."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Protocol

MOST_VERSIONS = 100
# Up to this age, the last autosave of each period of this length stays.
_PERIODS = ((timedelta(days=1), 600), (timedelta(days=7), 3600), (timedelta.max, 86400))
_CUT_WORDS = 50


class Version(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def origin(self) -> str: ...
    @property
    def words(self) -> int: ...
    @property
    def kept(self) -> bool: ...
    @property
    def created_at(self) -> datetime: ...


def superfluous(versions: Sequence[Version], now: datetime) -> list[str]:
    """The ids to delete, given a scene's versions from the oldest to the one just made official."""
    dropped = {old.id for old, new in pairwise(versions) if _absorbed(old, new, now)}
    # The first version is the text as it came. Of the rest, autosaves give way first, then the oldest.
    spare = [version for version in versions[1:-1] if not version.kept and version.id not in dropped]
    spare.sort(key=lambda version: version.origin != "edit")
    return [*dropped, *(version.id for version in spare[: max(0, len(spare) + 2 - MOST_VERSIONS)])]


def _absorbed(old: Version, new: Version, now: datetime) -> bool:
    if old.kept or old.origin != "edit" or new.origin != "edit":
        return False
    # The text before a large cut is what an author comes back for.
    if old.words - new.words >= _CUT_WORDS or new.words * 2 < old.words:
        return False
    period = next(seconds for age, seconds in _PERIODS if now - old.created_at < age)
    return old.created_at.timestamp() // period == new.created_at.timestamp() // period
