"""Italian or English. A word processor's language setting is too often wrong to be asked first."""

import re

from roomy_gateway.documents.blocks import Block

_COMMON = {
    "it": "il lo la le gli di che non un una per con del della è era si ma più da al nel sono e capitolo disse",
    "en": "the and of to was he she that it with his her you had not is at for but they chapter said",
}
_WORD = re.compile(r"\w+")


def language_of(blocks: list[Block], declared: str) -> str:
    sample = " ".join(block.text[:500] for block in blocks[:: len(blocks) // 200 + 1])
    words = _WORD.findall(sample.lower())
    italian, english = (sum(map(set(_COMMON[code].split()).__contains__, words)) for code in ("it", "en"))
    if italian == english:
        return "it" if declared.lower().startswith("it") else "en"
    return "it" if italian > english else "en"
