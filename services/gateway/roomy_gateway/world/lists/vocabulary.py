"""What authors call things in their own lists, in English and Italian."""

import re
from functools import lru_cache

from roomy_core.world import fold


def _meanings(**words: str) -> dict[str, str]:
    return {word.strip(): meaning for meaning, listed in words.items() for word in listed.split(",")}


FIELDS = _meanings(
    name="name, names, full name, main name, first name, character name, entity, entity name, "
    "nome, nomi, nome completo, nome e cognome, nome personaggio, nome del personaggio, nominativo, entita",
    surname="surname, last name, family name, cognome",
    kind="kind, type, entity type, category, tipo, tipologia, categoria",
    aliases="alias, aliases, aka, a k a, also known as, other names, nickname, nicknames, "
    "altri nomi, soprannome, soprannomi, pseudonimo, pseudonimi, detto, detto anche",
    importance="importance, role, importanza, ruolo",
    facts="fact, facts, description, note, notes, details, summary, bio, biography, "
    "fatto, fatti, descrizione, appunti, dettagli, biografia",
    status="status, stato",
    id="id, n, no, nr, num, numero, #",
)
KINDS = _meanings(
    character="character, characters, person, people, cast, personaggio, personaggi, persona, persone",
    place="place, places, location, locations, setting, settings, luogo, luoghi, posto, posti, localita, ambientazione",
    object="object, objects, item, thing, things, oggetto, oggetti",
    group="group, groups, faction, factions, organisation, organization, family, "
    "gruppo, gruppi, fazione, fazioni, organizzazione, famiglia",
    plot="plot, plots, plot thread, plot threads, thread, threads, subplot, subplots, trama, trame, sottotrama, filone",
)
IMPORTANCE = _meanings(
    major="major, main, protagonist, principale, protagonista",
    intermediate="intermediate, secondary, supporting, intermedio, secondario, secondaria, comprimario",
    minor="minor, extra, minore, comparsa",
)
STATUSES = _meanings(
    canon="canon, canone",
    pending="pending, proposed, proposto, in attesa",
    unsupported="unsupported",
    rejected="rejected, rifiutato, scartato",
)


@lru_cache(maxsize=1024)
def term(label: str) -> str:
    """A heading or a value as the tables above spell it: "Full_Name (required):" gives "full name"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label[:80])
    return " ".join(re.findall(r"[^\W_]+|#", fold(spaced.partition("(")[0])))
