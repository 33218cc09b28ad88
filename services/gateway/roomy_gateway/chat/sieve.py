"""A few bytes that tell, for most phrases, that a text cannot hold them. They are never wrong about that."""

from collections.abc import Sequence

# Three bytes serve the shortest searches. Five tell far more apart in a long text, which has nearly every three.
# Each length has odd numbers that scatter its runs; three bytes are marked twice, as a search may have only one run.
_SCATTERS = {5: [0x9E3779B97F4A7C15], 3: [0xC2B2AE3D27D4EB4F, 0xD6E8FEB86659FD93]}
_MOST_MARKS = 24


def _folded(text: str) -> bytes:
    return text.casefold().replace("’", "'").encode()


def marks_of(phrase: str) -> list[int]:
    """What `may_hold` looks for. A phrase of under three bytes has none."""
    data = _folded(phrase)
    return [
        int.from_bytes(data[start : start + length]) * scatter % 2**64 >> 32
        for length, scatters in _SCATTERS.items()
        for start in range(len(data) - length + 1)
        for scatter in scatters
    ][:_MOST_MARKS]


def sieve_of(text: str, most_bytes: int) -> bytes:
    """One bit set for each mark of the text, as in a Bloom filter."""
    import numpy as np

    data = np.frombuffer(_folded(text), np.uint8)
    bits = np.zeros(8 * min(len(data) + 8, most_bytes), np.bool_)
    runs = data.astype(np.uint64)
    for length in range(2, max(_SCATTERS) + 1):
        runs = runs[:-1] << np.uint64(8) | data[length - 1 :]
        for scatter in _SCATTERS.get(length, ()):
            bits[(runs * np.uint64(scatter) >> np.uint64(32)).astype(np.uint32) % len(bits)] = True
    return np.packbits(bits, bitorder="little").tobytes()


def may_hold(sieve: bytes, marks: Sequence[int]) -> bool:
    size = len(sieve)
    for mark in marks:  # noqa: SIM110 - `all` takes three times as long, and this runs for every conversation
        if not sieve[(mark >> 3) % size] >> (mark & 7) & 1:
            return False
    return True
