"""Which specialists are consulted. The author's wishes hold whatever the model decides."""

import re
from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from roomy_core.db import Tx
from roomy_core.json_schema import TEXT, Schema, array, one_of, record
from roomy_core.specialists import Specialist, roster

# An order or a request addressed to Roomy. "Why does she ask the doctor?", "don't ask the doctor" and "senti, il
# medico è credibile?" are neither.
_REQUEST = re.compile(
    r"""
    (?: (?: ^ | [.?!:;,(\n—–] | \s-\s ) \W* (?: (?:and|then|now|also|so|e|poi|ora|adesso|anche|allora) \s+ )*
      | \b (?: please | (?:can|could|would|will) \s you | let['’]s | (?:want|like) \s you \s to
             | per \s favore | puoi | potresti | prova \s a | vorrei | voglio | possiamo ) \s+ )
    (?: ask | consult | (?:check|verify|discuss) (?:\s (?:it|this|that))? \s with
      | (?:run|get) \s (?:it|this|that) \s (?:by|past) | get \s (?:an|the) \s opinion \s (?:from|of)
      | (?:chied|domand|consult|interpell|sent) (?:i|a|ere|are|ire|iamo|ete|ate|ite|er|ar) (?:lo)?
      | verifica \s con | controlla \s con | (?:il|un) \s parere ) \b (?! \s* , )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BETWEEN_TITLES = frozenset(
    """the a an our your my and also both with specialist expert in of on for
    il lo la l al allo alla all ai agli un uno una ad e ed anche pure sia che con di del dello della dell
    nostro tuo esperto esperta specialista parere""".split()  # noqa: SIM905
)
_WORD = re.compile(r"\w+|[.?!:;]")


class Consultation(BaseModel):
    id: str
    name: str
    task: str


async def read_available(tx: Tx) -> dict[str, Specialist]:
    return {key: specialist for key, specialist in (await roster(tx)).items() if specialist.enabled}


def listing(available: Mapping[str, Specialist]) -> str:
    """What a Supervisor chooses from."""
    return "\n".join(f"- {specialist.id}: {specialist.field}" for specialist in available.values())


def choice_schema(available: Mapping[str, Specialist], most: int, *, small_model: bool) -> Schema:
    """Only a small model is confined. A larger one's unknown id is dropped, not made a failed call."""
    if small_model and available:
        return array(record(id=one_of(*available), task=TEXT), most)
    return array(record(id=TEXT, task=TEXT))


def requested(question: str, picked: Sequence[str], available: Mapping[str, Specialist]) -> list[str]:
    """Those picked in the page, then those asked for in so many words ("chiedi al medico e allo storico")."""
    ids = [each for each in picked if each in available]
    for request in _REQUEST.finditer(question):
        ids += _named(_WORD.findall(question[request.end() : request.end() + 300].casefold()), available)
    return list(dict.fromkeys(ids))


def _named(words: list[str], available: Mapping[str, Specialist]) -> list[str]:
    titles = {
        tuple(_WORD.findall(title.casefold())): specialist.id
        for specialist in available.values()
        for title in (*specialist.titles, specialist.id, specialist.name)
    }
    found = []
    while words:
        title = max((title for title in titles if title and tuple(words[: len(title)]) == title), key=len, default=())
        if title:
            found.append(titles[title])
        elif words[0] not in _BETWEEN_TITLES:
            break
        words = words[len(title) or 1 :]
    return found


def choose(
    chosen: Sequence[Mapping[str, str]],
    required: Sequence[str],
    available: Mapping[str, Specialist],
    question: str,
    most: int,
) -> list[Consultation]:
    """The Supervisor's order, less unknown and repeated ids. Past `most`, its own choices give way to the author's."""
    tasks: dict[str, str] = {}
    for entry in chosen:
        if (key := entry["id"].strip().lower()) in available:
            tasks.setdefault(key, entry["task"].strip() or question)
    for key in required:
        tasks.setdefault(key, question)
    kept = sorted(tasks, key=lambda key: key not in required)[:most]
    return [Consultation(id=key, name=available[key].name, task=task) for key, task in tasks.items() if key in kept]
