"""What a proposal resembles. These are hints for the author: nothing is merged or replaced because of them."""

import re
from collections import defaultdict
from collections.abc import Sequence

from roomy_core.db import Row
from roomy_core.names import name_parts
from roomy_core.world import fold

_MOST = 5
_FILLERS = re.compile(
    "the|and|ha[sd]|have|was|were|are|his|hers?|its|their|she|with|for|from|that|who|not|very"
    "|che|con|del(l[aeo]?)?|dei|degli|per|gli|un[ao]|su[oae]i?|aveva|era|sono|non|nel(la)?|molto"
)


def namesakes(wanted: Sequence[Row], everyone: Sequence[Row]) -> dict[str, list[Row]]:
    """For each wanted entity, the others of its kind that share a name or a part of one, closest first."""
    parts = {entity.id: _parts(entity) for entity in wanted}
    sought = set().union(*parts.values())
    if not sought:
        return {}
    # Splitting every name of a large World would cost more than the rest of the request.
    mentions = re.compile("|".join(map(re.escape, sought)))
    bearers = defaultdict(list)
    for other in everyone:
        if mentions.search(other.search_key):
            for part in _parts(other) & sought:
                bearers[part].append(other)
    found = {}
    for entity in wanted:
        shared: defaultdict[str, list[Row]] = defaultdict(list)
        for part in parts[entity.id]:
            for other in bearers[part]:
                if other.id != entity.id and other.kind == entity.kind:
                    shared[other.id].append(other)
        ranked = sorted(shared.values(), key=lambda same: (-len(same), same[0].status != "canon", same[0].id))
        found[entity.id] = [same[0] for same in ranked[:_MOST]]
    return found


def _parts(entity: Row) -> set[str]:
    return {fold(part) for name in (entity.name, *entity.aliases) for part in (name, *name_parts(name))}


def words_of(names: Sequence[str]) -> set[str]:
    return {word for name in names for word in re.findall(r"\w+", fold(name))}


def topic(text: str, own: set[str]) -> set[str]:
    """The stems of a fact's telling words, without those of its entity's `own` names."""
    return {
        word[:5] for word in re.findall(r"\w{3,}|\d+", fold(text)) if word not in own and not _FILLERS.fullmatch(word)
    }


def same_matter(one: set[str], other: set[str]) -> bool:
    """True of "has green eyes" and "her eyes are grey"."""
    return 2 * len(one & other) >= min(len(one), len(other)) > 0
