"""Italian or English. A word processor's language setting is too often wrong to be asked first."""

from roomy_core.language import guess_language
from roomy_gateway.documents.blocks import Block


def language_of(blocks: list[Block], declared: str) -> str:
    return guess_language(" ".join(block.text[:500] for block in blocks[:: len(blocks) // 200 + 1]), declared)
