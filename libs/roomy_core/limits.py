"""The stated limits. Past one, the refusal is quick and names it."""

UPLOAD_BYTES = 100 * 1024 * 1024
UNPACKED_BYTES = 500 * 1024 * 1024
NOVEL_WORDS = 6_000_000
MESSAGE_CHARACTERS = 50_000
ENTITIES_PER_NOVEL = 20_000
