"""What the wording of a question asks for, and what that of an answer claims, in English or Italian."""

import re

_HISTORY = re.compile(
    r"\b(history|backstory|background|biograph\w+|evol\w+|arcs?|timeline|chronolog\w+|develop\w*|chang(e|es|ed|ing)"
    r"|over time|used to|previously|formerly|originally|at first|(full|complete|whole|entire) (profile|story|record)"
    r"|everything (about|on|you know|we know)|(his|her|their|the|\w+['’]s) past|in the beginning"
    r"|storia (di|de\w+|d)|(sua|loro) storia|storico|biografia|cronologia|arco|percorso|svilupp\w+|cambi\w+"
    r"|trasforma\w+|passato|nel tempo|in precedenza|all['’]inizio"
    r"|(profilo|scheda) (complet|inter)[oa]|tutto (su|di)\w*)\b",
    re.IGNORECASE,
)
_INTRODUCTION = re.compile(
    r"\b(who(['’]s| is| was| are| were)|what(['’]s| is| are)|tell me about|describe|introduc\w+"
    r"|first (appear|meet|met)\w*|prima (volta|apparizione)"
    r"|chi (è|é|e['’]?|era|sono|erano)|cos['’ ]?(è|e)|cosa (è|sono)|parlami d\w+|descrivi\w*)(?!\w)",
    re.IGNORECASE,
)
# Words about the book or addressed to the editor, which would match the story only by accident.
_FRAMING = re.compile(
    r"\b((do|would) you (think|say|make)|in your (opinion|view)|tell me|please|describe|summari[sz]e|explain"
    r"|introduc\w+|first appear\w*|(the|this|my) (novel|manuscript|scene|passage|character of)|chapters?( \d+)?"
    r"|ne pensi|secondo te|(parla|dim|spiega)mi|per favore|(descrivi|riassumi)(mi)?|prima apparizione"
    r"|romanzo|manoscritto|quest[ao] (scena|brano|passo)|personaggio di|capitol[oi]( \d+)?)\b",
    re.IGNORECASE,
)
_FOLLOW_UP = re.compile(
    r"^\W*(and|but|so|e|ed|ma|quindi)\b|\b(he|she|him|her|his|they|them|their|it|that|lui|lei|loro|su[oae]i?|ciò)\b",
    re.IGNORECASE,
)
_KINDS = {
    "character": re.compile(r"\b(characters|cast|protagonist\w*|personaggi)\b", re.IGNORECASE),
    "place": re.compile(r"\b(places|locations|settings|luoghi|ambientazioni)\b", re.IGNORECASE),
    "plot": re.compile(r"\b((sub)?plots?|threads|(sotto)?tram[ae])\b", re.IGNORECASE),
}
_OFFER = re.compile(
    r"\b(you (could|might|can|may)(?! (see|hear|feel|tell|find|notice|recall|remember))|try|suggest(ion|ed)?(?! that)"
    r"|(could|might|would) (say|read|be|become)|rewrit\w+|rephras\w+|alternative\w*|(how|what) about|something like"
    r"|titles?|replace\w* .* with|sostitui\w+ .* con|prova (a|con)|sugger(isco|irei|imento)|propo(ngo|rrei|sta)"
    r"|(potre(sti|bbe|mmo)|puoi)(?! (veder|notar|sentir|ricordar|trovar))|riscri\w+|riformul\w+|alternativa"
    r"|qualcosa come|titol[oi]|perhaps|maybe|consider|magari)\b|\bprova:",
    re.IGNORECASE,
)
_REPORT = re.compile(
    r"\b(says|said|writes|wrote|reads|tells|told|asks|replies|replied|answers|thinks|calls|describe[sd]|admits"
    r"|whispers|(the|her|his) (line|words|sentence|passage)|dice|disse|scrive|scrisse|risponde|rispose|chiede|pensa"
    r"|esclama|descrive|ammette|si legge|la (frase|battuta)|le (sue )?parole)\b",
    re.IGNORECASE,
)


def offers_wording(lead_in: str) -> bool:
    """Whether the words that follow are the model's own suggestion."""
    return bool(_OFFER.search(lead_in))


def reports_the_text(lead_in: str) -> bool:
    """Whether the words that follow are given as the novel's, with no offer made after saying so."""
    start = max((offer.end() for offer in _OFFER.finditer(lead_in)), default=0)
    return bool(_REPORT.search(lead_in, start))


def asks_for_history(question: str) -> bool:
    return bool(_HISTORY.search(question))


def asks_for_introduction(question: str) -> bool:
    return bool(_INTRODUCTION.search(question))


def without_framing(question: str) -> str:
    return _FRAMING.sub(" ", question)


def leans_on_earlier_turns(question: str) -> bool:
    return bool(_FOLLOW_UP.search(question))


def kinds_asked_for(question: str) -> set[str]:
    return {kind for kind, pattern in _KINDS.items() if pattern.search(question)}
